package dev.dovetail.core.plan;

import dev.dovetail.core.type.Field;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate function over a group.
 *
 * @param argument an input column; null only for {@code COUNT(*)}
 * @param filter a BOOLEAN input column, which must be TRUE for a row to count
 * @param separator for LISTAGG; otherwise empty
 * @param result its name, and the type that {@link AggregateFunction#resultType} gives
 */
public record AggregateCall(
        AggregateFunction function,
        @Nullable Integer argument,
        boolean distinct,
        @Nullable Integer filter,
        String separator,
        Field result) {}
