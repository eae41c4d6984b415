package dev.dovetail.sql.logical;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.expr.Exprs;
import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.plan.Side;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a join that Flink would run as an interval join: one that bounds the distance between two time attributes
 * from both ends. As a regular join it would emit other changes, and keep every row.
 */
final class IntervalJoinCheck {
    private final Symbols symbols;

    IntervalJoinCheck(Symbols symbols) {
        this.symbols = symbols;
    }

    void check(Rel rel) {
        rel.inputs().forEach(this::check);
        if (rel instanceof Rel.Join join && !join.type().testsExistence() && boundedFromBothEnds(join)) {
            throw new UserException(
                    ErrorCode.UNSUPPORTED,
                    join.position(),
                    "an interval join is not supported yet",
                    "to run it as a regular join, CAST one of the time columns to its own type, and set "
                            + "'table.exec.state.ttl'");
        }
    }

    private boolean boundedFromBothEnds(Rel.Join join) {
        Set<Side> later = EnumSet.noneOf(Side.class);
        for (Expr conjunct : join.conjuncts()) {
            if (conjunct instanceof Expr.Call call && call.arguments().size() == 2) {
                Side first = timeSide(call.arguments().get(0), join);
                Side second = timeSide(call.arguments().get(1), join);
                if (first != null && second == first.other()) {
                    later.addAll(
                            switch (call.function()) {
                                case "=" -> List.of(first, second);
                                case ">", ">=" -> List.of(first);
                                case "<", "<=" -> List.of(second);
                                default -> List.<Side>of();
                            });
                }
            }
        }
        return later.size() == 2;
    }

    /** The side whose time attribute the expression is, give or take a constant. */
    private @Nullable Side timeSide(Expr expr, Rel.Join join) {
        if (expr instanceof Expr.Call call) {
            List<Expr> variable = call.arguments().stream()
                    .filter(argument -> !Exprs.columns(argument).isEmpty())
                    .toList();
            boolean shifts = call.function().equals("+") || call.function().equals("-");
            boolean widens = call.function().equals(Operators.CAST) && !Casts.isPlainTimestamp(call);
            return variable.size() == 1 && (shifts || widens) ? timeSide(variable.get(0), join) : null;
        }
        return Stream.of(Side.values())
                .filter(side -> symbols.isTimeIn(join.operand(side).rel(), expr))
                .findFirst()
                .orElse(null);
    }
}
