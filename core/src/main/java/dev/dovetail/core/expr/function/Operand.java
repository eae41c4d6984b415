package dev.dovetail.core.expr.function;

import dev.dovetail.core.type.TypeKind;

/** What a function takes as one argument. */
public enum Operand {
    STRING,
    INTEGER,
    DECIMAL,
    APPROXIMATE,
    TIMESTAMP,
    TIMESTAMP_LTZ,
    COLLECTION;

    public boolean accepts(TypeKind kind) {
        return switch (this) {
            case STRING -> kind.isString();
            case INTEGER -> kind.isInteger();
            case DECIMAL -> kind == TypeKind.DECIMAL;
            case APPROXIMATE -> kind.isApproximate();
            case TIMESTAMP -> kind == TypeKind.TIMESTAMP;
            case TIMESTAMP_LTZ -> kind == TypeKind.TIMESTAMP_LTZ;
            case COLLECTION -> kind == TypeKind.ARRAY || kind == TypeKind.MAP;
        };
    }
}
