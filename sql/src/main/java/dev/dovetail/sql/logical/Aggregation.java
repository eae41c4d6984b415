package dev.dovetail.sql.logical;

import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Expr;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One aggregate function of a {@link Rel.Group}. The parts mean what those of an {@link AggregateCall} do. */
public record Aggregation(
        AggregateFunction function,
        Expr.@Nullable Column argument,
        boolean distinct,
        Expr.@Nullable Column filter,
        String separator,
        Expr.Column result) {
    Stream<Expr> operands() {
        return Stream.concat(Stream.ofNullable(argument), Stream.ofNullable(filter));
    }
}
