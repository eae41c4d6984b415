package dev.dovetail.udf;

import org.jspecify.annotations.Nullable;

/** Turns a value that is not NULL from one Java class into another. */
@FunctionalInterface
interface Conversion {
    @Nullable
    Object convert(Object value) throws ReflectiveOperationException;

    default @Nullable Object apply(@Nullable Object value) throws ReflectiveOperationException {
        return value == null ? null : convert(value);
    }
}
