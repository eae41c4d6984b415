package dev.dovetail.connectors.file;

import dev.dovetail.core.error.UserException;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of an open file, unpacked if its extension says so. */
final class FileContent implements Closeable {
    private static final int PACKED_BUFFER_BYTES = 64 * 1024;

    private final PushbackInputStream bytes;
    private final @Nullable FileChannel channel;

    private FileContent(InputStream bytes, @Nullable FileChannel channel) {
        this.bytes = new PushbackInputStream(bytes);
        this.channel = channel;
    }

    static FileContent open(InputFile file) throws IOException {
        Path path = file.location().path();
        // A channel's stream seeks, which a pipe cannot.
        FileChannel channel = file.isPipe() ? null : FileChannel.open(path);
        InputStream raw = channel == null ? new FileInputStream(path.toFile()) : Channels.newInputStream(channel);
        try {
            boolean empty = channel != null && channel.size() == 0;
            return new FileContent(empty ? raw : unpacked(raw, file.location()), channel);
        } catch (IOException | UserException e) {
            raw.close();
            throw e;
        }
    }

    private static InputStream unpacked(InputStream raw, Location file) throws IOException {
        String name = file.name();
        String extension = name.substring(Math.max(name.lastIndexOf('.'), 0)).toLowerCase(Locale.ROOT);
        return switch (extension) {
            case ".gz", ".gzip" -> new GZIPInputStream(raw, PACKED_BUFFER_BYTES);
            case ".deflate" -> new InflaterInputStream(raw);
            case ".bz2", ".xz", ".zst", ".zip" ->
                throw file.cannot("read", extension + " files are not supported", "unpack it, or pack it with gzip");
            default -> raw;
        };
    }

    InputStream bytes() {
        return bytes;
    }

    /** Looks ahead by a byte, and so would wait for a pipe. */
    boolean hasMore() throws IOException {
        int next = bytes.read();
        if (next >= 0) {
            bytes.unread(next);
        }
        return next >= 0;
    }

    /** How many of the bytes on disk have been read, or 0 for a pipe. */
    long consumed() throws IOException {
        return channel == null ? 0 : channel.position();
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
