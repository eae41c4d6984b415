package dev.dovetail.formats.raw;

import dev.dovetail.core.row.Slice;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import org.jspecify.annotations.Nullable;

/** Converts text from one charset to another, in buffers that it reuses. */
final class Transcoder {
    /** Room for a byte order mark, or for a last change of shift state. */
    private static final int SLACK = 16;

    private final CharsetDecoder decoder;
    private final CharsetEncoder encoder;
    private final Slice view = new Slice();
    private ByteBuffer source = ByteBuffer.allocate(0);
    private CharBuffer chars = CharBuffer.allocate(SLACK);
    private ByteBuffer target = ByteBuffer.allocate(SLACK);

    Transcoder(Charset from, Charset to) {
        decoder = from.newDecoder();
        encoder = to.newEncoder();
    }

    /** Gives a view that is valid until the next call, or null if either charset cannot hold the text. */
    @Nullable
    Slice convert(Slice text) {
        if (text.length() > source.capacity()) {
            source = ByteBuffer.allocate(text.length() + text.length() / 2);
            chars = CharBuffer.allocate((int) (source.capacity() * (double) decoder.maxCharsPerByte()) + SLACK);
            target = ByteBuffer.allocate((int) (chars.capacity() * (double) encoder.maxBytesPerChar()) + SLACK);
        }
        source.clear().put(text.array(), text.offset(), text.length()).flip();
        boolean sound = decoder.reset().decode(source, chars.clear(), true).isUnderflow()
                && decoder.flush(chars).isUnderflow()
                && encoder.reset().encode(chars.flip(), target.clear(), true).isUnderflow()
                && encoder.flush(target).isUnderflow();
        return sound ? view.wrap(target.array(), 0, target.position()) : null;
    }
}
