package dev.dovetail.formats.csv;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.RowLayout;
import dev.dovetail.core.row.Values;
import dev.dovetail.formats.text.Base64Text;
import dev.dovetail.formats.text.Column;
import dev.dovetail.formats.text.ErrorPolicy;
import dev.dovetail.formats.text.ScalarParser;
import dev.dovetail.formats.text.ScalarReader;
import dev.dovetail.formats.text.TimestampStyle;
import dev.dovetail.formats.text.Utf8;
import org.jspecify.annotations.Nullable;

/** Reads a value of a type that has no parts. */
final class SimpleFieldReader extends FieldReader {
    private static final int LONGEST_COMMON_SPELLING = 48;

    private final boolean isString;
    private final int width;
    private final @Nullable ScalarReader scalar;
    private final byte[] padded = new byte[LONGEST_COMMON_SPELLING + 1 + ScalarReader.PADDING];
    private @Nullable ScalarParser definition;

    SimpleFieldReader(Column column, CsvDialect dialect, ErrorPolicy errors) {
        super(column, dialect, errors);
        isString = column.type().kind().isString();
        width = RowLayout.widthOf(column.type());
        scalar = width == RowLayout.VARIABLE ? null : ScalarReader.of(column.type(), TimestampStyle.SQL);
    }

    @Override
    void readPresent(byte[] in, int start, int end, ByteWriter out) {
        if (!readCommonSpelling(in, start, end, out)) {
            if (definition == null) {
                definition = new ScalarParser(TimestampStyle.SQL, null);
            }
            Values.write(column.type(), definition.parse(column, Utf8.decode(in, start, end)), out);
        }
    }

    private boolean readCommonSpelling(byte[] in, int start, int end, ByteWriter out) {
        int length = end - start;
        if (scalar != null) {
            if (length > LONGEST_COMMON_SPELLING) {
                return false;
            }
            System.arraycopy(in, start, padded, 0, length);
            padded[length] = 0;
            if (scalar.read(padded, 0, out.reserve(width), out.size()) != length) {
                return false;
            }
            out.setSize(out.size() + width);
            return true;
        }
        if (isString && Utf8.isValid(in, start, end)) {
            out.write(in, start, length);
            return true;
        }
        return !isString && Base64Text.decode(in, start, end, out);
    }
}
