package dev.dovetail.formats.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.format.Encoder;
import dev.dovetail.core.format.Framing;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.ChangeKind;
import dev.dovetail.core.row.RowLayout;
import dev.dovetail.core.row.Slice;
import org.jspecify.annotations.Nullable;

/** Writes the raw format. */
final class RawEncoder implements Encoder {
    private final RawColumn column;
    private final Framing framing;
    private final Position position;
    private final RowLayout layout;
    private final byte[] delimiter;
    private final @Nullable Transcoder transcoder;
    private final Slice view = new Slice();

    RawEncoder(RawColumn column, Framing framing, Position position) {
        this.column = column;
        this.framing = framing;
        this.position = position;
        layout = column.layout();
        delimiter = column.delimiterBytes();
        transcoder = column.needsTranscoding() ? new Transcoder(UTF_8, column.charset()) : null;
    }

    @Override
    public boolean isNullMessage(Slice row) {
        return layout.isNull(row, 0);
    }

    @Override
    public void encode(ChangeKind kind, Slice row, ByteWriter out) {
        if (isNullMessage(row)) {
            throw new UserException(
                    ErrorCode.BAD_RECORD,
                    position,
                    column.column() + " is NULL, for which the raw format has no bytes",
                    "filter out such rows, or give them a value with COALESCE");
        }
        Slice value = layout.value(row, 0, view);
        int start = out.size();
        out.write(value);
        if (column.isFixed()) {
            column.copyNumber(value.array(), value.offset(), out.array(), start);
        }
        out.write(delimiter);
        if (transcoder != null) {
            transcode(transcoder, out, start);
        }
        if (framing == Framing.FILE) {
            out.writeByte('\n');
        }
    }

    private void transcode(Transcoder toCharset, ByteWriter out, int start) {
        Slice converted = toCharset.convert(view.wrap(out.array(), start, out.size() - start));
        if (converted == null) {
            throw new UserException(
                    ErrorCode.BAD_RECORD,
                    position,
                    column.column() + " holds " + Messages.quote(view.decodeUtf8()) + ", which " + column.charset()
                            + " cannot express",
                    "set 'raw.charset' to 'UTF-8'");
        }
        out.setSize(start);
        out.write(converted);
    }
}
