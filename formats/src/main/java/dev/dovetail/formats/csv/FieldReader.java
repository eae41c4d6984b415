package dev.dovetail.formats.csv;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.TypeKind;
import dev.dovetail.formats.text.BadValueException;
import dev.dovetail.formats.text.Column;
import dev.dovetail.formats.text.ErrorPolicy;

/** Turns the text of a field, or of a part of one, into the bytes of a value. */
abstract class FieldReader {
    final Column column;
    final CsvDialect dialect;

    private final ErrorPolicy errors;
    private final boolean emptyIsNull;

    FieldReader(Column column, CsvDialect dialect, ErrorPolicy errors) {
        this.column = column;
        this.dialect = dialect;
        this.errors = errors;
        emptyIsNull = !hasEmptyValue(column.type());
    }

    /** Whether an empty field is a value of this type. */
    static boolean hasEmptyValue(DataType type) {
        return type.kind().isString() || type.kind().isBinary() || type.kind() == TypeKind.ARRAY;
    }

    static FieldReader of(Column column, CsvDialect dialect, ErrorPolicy errors) {
        return column.type().kind().isNested()
                ? new NestedFieldReader(column, dialect, errors)
                : new SimpleFieldReader(column, dialect, errors);
    }

    /**
     * Appends the value, or gives false for NULL.
     *
     * @throws BadValueException if the column can hold neither the value nor, where errors are ignored, a NULL
     */
    final boolean read(byte[] in, int start, int end, ByteWriter out) {
        if ((start == end && emptyIsNull) || dialect.isNullLiteral(in, start, end)) {
            if (!column.type().nullable()) {
                throw column.cannotBeNull();
            }
            return false;
        }
        try {
            readPresent(in, start, end, out);
            return true;
        } catch (BadValueException fault) {
            errors.readAsNull(column, fault);
            return false;
        }
    }

    /** Appends the value, or throws and appends nothing. */
    abstract void readPresent(byte[] in, int start, int end, ByteWriter out);
}
