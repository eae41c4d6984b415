package dev.dovetail.connectors.file;

import dev.dovetail.core.connector.SourceReader;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.format.ReadFormat;
import dev.dovetail.core.row.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts one file into chunks. Unless it is a pipe, the cuts depend on its content alone. */
final class FileCutter {
    private static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final byte[] UTF_16LE_MARK = {(byte) 0xFF, (byte) 0xFE};
    private static final byte[] UTF_16BE_MARK = {(byte) 0xFE, (byte) 0xFF};

    /** Looking for a record's end after each read of a pipe is quadratic, so a longer record is read in bulk. */
    private static final int LONGEST_PROMPT_RECORD = 4 << 20;

    private final FileContent content;
    private final ReadFormat format;
    private final ChunkSizes sizes;
    private final BufferPool pool;
    private final LongToDoubleFunction progress;

    /** Of the bytes before the buffer. */
    private final CRC32C checksum = new CRC32C();

    /** The place of the buffer's first byte. */
    private FilePlace place;

    private byte[] buffer;
    private int filled;
    private boolean exhausted;

    /** The function gives a chunk's progress from the number of bytes on disk that have been read. */
    FileCutter(
            InputFile file,
            FileContent content,
            ReadFormat format,
            ChunkSizes sizes,
            BufferPool pool,
            LongToDoubleFunction progress) {
        this.content = content;
        this.format = format;
        this.sizes = sizes;
        this.pool = pool;
        this.progress = progress;
        place = FilePlace.startOf(file);
        buffer = pool.take();
    }

    /** Passes over what an earlier run has read, and makes sure that it is still the same. */
    void skipTo(Bookmark bookmark) throws IOException {
        Location file = place.file().location();
        while (place.offset() < bookmark.offset()) {
            int read =
                    content.bytes().read(buffer, 0, (int) Math.min(buffer.length, bookmark.offset() - place.offset()));
            if (read < 0) {
                throw Resumption.changed(
                        file, bookmark.offset() + " bytes of it were read, and it now has only " + place.offset());
            }
            advance(buffer, read);
        }
        if (!bookmark().equals(bookmark)) {
            throw Resumption.changed(file, "its first " + bookmark.offset() + " bytes are not those that were read");
        }
    }

    private void advance(byte[] bytes, int length) {
        place = place.after(bytes, 0, length);
        checksum.update(bytes, 0, length);
    }

    private Bookmark bookmark() {
        return new Bookmark(place.file().key(), place.offset(), (int) checksum.getValue());
    }

    /** The next chunk, which is never empty. After the last it gives null, and must not be called again. */
    @Nullable
    FileChunk next() throws IOException {
        while (!exhausted) {
            fill();
            skipByteOrderMark();
            int whole = exhausted ? filled : format.wholeRecords(new Slice().wrap(buffer, 0, filled));
            if (whole > 0) {
                return cut(whole);
            }
            if (filled == buffer.length) {
                grow();
            }
        }
        pool.give(buffer);
        return null;
    }

    /** Reads until the buffer is full or the file ends, or until a pipe has no more ready. */
    private void fill() throws IOException {
        InputStream bytes = content.bytes();
        while (filled < buffer.length) {
            // The JDK stages each read in native memory of the same size, and keeps that memory.
            int read = bytes.read(buffer, filled, Math.min(buffer.length - filled, SourceReader.CHUNK_BYTES));
            if (read < 0) {
                exhausted = true;
                return;
            }
            filled += read;
            if (place.file().isPipe() && filled < LONGEST_PROMPT_RECORD && bytes.available() == 0) {
                return;
            }
        }
        exhausted = !place.file().isPipe() && !content.hasMore();
    }

    private void skipByteOrderMark() {
        if (startsWith(UTF_8_MARK)) {
            advance(buffer, UTF_8_MARK.length);
            filled -= UTF_8_MARK.length;
            System.arraycopy(buffer, UTF_8_MARK.length, buffer, 0, filled);
        } else if (startsWith(UTF_16LE_MARK) || startsWith(UTF_16BE_MARK)) {
            throw new UserException(
                    ErrorCode.BAD_RECORD,
                    place.describe(),
                    "the file is UTF-16, not UTF-8",
                    "convert it: iconv -f UTF-16 -t UTF-8");
        }
    }

    private boolean startsWith(byte[] mark) {
        return place.offset() == 0
                && filled >= mark.length
                && Arrays.equals(buffer, 0, mark.length, mark, 0, mark.length);
    }

    private void grow() {
        if (buffer.length >= sizes.largest()) {
            throw new UserException(
                    ErrorCode.BAD_RECORD,
                    place.describe(),
                    "the record that starts here is longer than the limit of " + (sizes.largest() >> 20) + " MB",
                    "check that each record ends with a line break, and that no quote is left open");
        }
        byte[] outgrown = buffer;
        buffer = Arrays.copyOf(outgrown, (int) Math.min(outgrown.length * 2L, sizes.largest()));
        pool.give(outgrown);
    }

    private FileChunk cut(int length) throws IOException {
        byte[] source = buffer;
        byte[] records = source;
        filled -= length;
        if (length < sizes.usual() / 2) {
            // A step may hold thousands of small chunks, so they must not hold a whole buffer each.
            records = Arrays.copyOf(source, length);
        } else {
            buffer = filled < sizes.usual() ? pool.take() : new byte[source.length];
        }
        System.arraycopy(source, length, buffer, 0, filled);
        FilePlace start = place;
        advance(records, length);
        // Unless the file has ended, one byte more was read to find that out.
        long consumed = Math.max(0, content.consumed() - (exhausted ? 0 : 1));
        return new FileChunk(
                start,
                bookmark(),
                exhausted,
                new Slice().wrap(records, 0, length),
                progress.applyAsDouble(consumed),
                pool);
    }
}
