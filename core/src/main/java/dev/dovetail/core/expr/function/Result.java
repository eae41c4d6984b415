package dev.dovetail.core.expr.function;

import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.TypeKind;
import java.util.List;

/** The type of a function's result. */
public enum Result {
    TEXT,
    INT,
    LOCAL_MILLIS,
    INSTANT_MILLIS,
    LIKE_FIRST;

    public DataType type(List<DataType> arguments) {
        return switch (this) {
            case TEXT -> DataType.STRING;
            case INT -> DataType.INT;
            case LOCAL_MILLIS -> DataType.of(TypeKind.TIMESTAMP, 3);
            case INSTANT_MILLIS -> DataType.of(TypeKind.TIMESTAMP_LTZ, 3);
            case LIKE_FIRST -> arguments.get(0);
        };
    }
}
