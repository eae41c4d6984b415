package dev.dovetail.sql.logical;

import dev.dovetail.core.error.Position;
import dev.dovetail.core.expr.Exprs;
import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.plan.Expr;
import java.util.List;

/** Looks through casts. */
public final class Casts {
    private Casts() {}

    /** Casts a time attribute to its own type, which is how a script says that it is an ordinary timestamp. */
    public static Expr plainTimestamp(Expr time, Position position) {
        return new Expr.Call(Operators.CAST, List.of(time), time.type(), position);
    }

    static boolean isPlainTimestamp(Expr.Call call) {
        return call.function().equals(Operators.CAST)
                && call.type().notNull().equals(call.arguments().get(0).type().notNull());
    }

    /** The value inside any casts that keep different values different. */
    public static Expr withoutLossless(Expr expr) {
        return expr instanceof Expr.Call call && Exprs.isLosslessCast(call)
                ? withoutLossless(call.arguments().get(0))
                : expr;
    }
}
