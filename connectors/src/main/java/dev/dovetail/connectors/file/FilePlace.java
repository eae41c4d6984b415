package dev.dovetail.connectors.file;

import java.io.EOFException;
import java.io.IOException;

/**
 * A place in a file.
 *
 * @param offset counts unpacked bytes
 * @param linesBefore known for a pipe only. Other files are read again to count them, and only after a failure.
 */
record FilePlace(InputFile file, long offset, long linesBefore) {
    private static final int BUFFER_BYTES = 64 * 1024;

    static FilePlace startOf(InputFile file) {
        return new FilePlace(file, 0, 0);
    }

    /** The place after these bytes, which start at this one. */
    FilePlace after(byte[] bytes, int from, int length) {
        return new FilePlace(file, offset + length, file.isPipe() ? linesBefore + lineEnds(bytes, from, length) : 0);
    }

    /** The place as {@code path:line}. It is slow. */
    String describe() {
        String path = file.location().shown();
        try {
            return path + ":" + ((file.isPipe() ? linesBefore : countLinesBefore()) + 1);
        } catch (IOException e) {
            // The file has gone or changed, which must not hide what was wrong with the record.
            return path + ", byte " + offset;
        }
    }

    private long countLinesBefore() throws IOException {
        try (FileContent content = FileContent.open(file)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            long lines = 0;
            long left = offset;
            while (left > 0) {
                int read = content.bytes().read(buffer, 0, (int) Math.min(left, buffer.length));
                if (read < 0) {
                    throw new EOFException();
                }
                lines += lineEnds(buffer, 0, read);
                left -= read;
            }
            return lines;
        }
    }

    private static int lineEnds(byte[] bytes, int from, int length) {
        int count = 0;
        for (int at = from; at < from + length; at++) {
            if (bytes[at] == '\n') {
                count++;
            }
        }
        return count;
    }
}
