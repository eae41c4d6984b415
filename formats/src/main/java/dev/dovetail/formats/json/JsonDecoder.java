package dev.dovetail.formats.json;

import dev.dovetail.core.format.Decoder;
import dev.dovetail.core.format.Framing;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.Slice;
import dev.dovetail.formats.text.ScalarReader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Offers each record to the fast decoder, and hands those it is unsure of to the one that defines the format. */
final class JsonDecoder implements Decoder {
    private final Framing framing;
    private final FastRecordDecoder fast;
    private final Supplier<TreeRecordDecoder> newDefinition;
    private final ByteWriter padded = new ByteWriter();
    private @Nullable TreeRecordDecoder definition;

    JsonDecoder(Framing framing, FastRecordDecoder fast, Supplier<TreeRecordDecoder> newDefinition) {
        this.framing = framing;
        this.fast = fast;
        this.newDefinition = newDefinition;
    }

    /** The position after the last line feed in a range, or its start if it has none. */
    static int afterLastLine(byte[] in, int start, int end) {
        int at = Math.max(start, end);
        while (at > start && in[at - 1] != '\n') {
            at--;
        }
        return at;
    }

    @Override
    public void decode(Slice bytes, ChangeConsumer out) {
        byte[] in = bytes.array();
        int start = bytes.offset();
        if (framing == Framing.MESSAGE) {
            byte[] message = pad(in, start, bytes.end(), FastRecordDecoder.END_OF_MESSAGE);
            if (!fast.decodeMessage(message, bytes.length(), out)) {
                definition().decode(in, start, bytes.end(), 0, out);
            }
            return;
        }
        // Lines are read where they lie, but for the last few, which lack the padding that the fast decoder needs.
        int tail = afterLastLine(in, start, Math.min(bytes.end(), in.length - ScalarReader.PADDING));
        decodeLines(in, start, tail, -start, out);
        if (tail < bytes.end()) {
            decodeLines(pad(in, tail, bytes.end(), '\n'), 0, bytes.end() - tail, tail - start, out);
        }
    }

    private void decodeLines(byte[] in, int start, int end, int toOffset, ChangeConsumer out) {
        int at = start;
        while (at < end) {
            int lineEnd = fast.decodeLine(in, at, out);
            if (lineEnd == ScalarReader.UNSURE) {
                lineEnd = at;
                while (in[lineEnd] != '\n') {
                    lineEnd++;
                }
                definition().decode(in, at, lineEnd, at + toOffset, out);
            }
            at = lineEnd + 1;
        }
    }

    private byte[] pad(byte[] in, int start, int end, char terminator) {
        padded.clear();
        padded.reserve(end - start + 1 + ScalarReader.PADDING);
        padded.write(in, start, end - start);
        padded.writeByte(terminator);
        return padded.array();
    }

    /** Made when first needed, so that a job with clean input never loads Jackson's parser. */
    private TreeRecordDecoder definition() {
        if (definition == null) {
            definition = newDefinition.get();
        }
        return definition;
    }
}
