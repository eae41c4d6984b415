package dev.dovetail.core.expr;

import org.jspecify.annotations.Nullable;
import dev.dovetail.core.row.Values;

/** A user's scalar function. */
@FunctionalInterface
public interface ExternalFunction {
    /** The operands and the result are objects of {@link Values}, with null for NULL. The result must fit its type. */
    @Nullable
    Object call(@Nullable Object[] arguments);
}
