package dev.dovetail.core.udf;

import dev.dovetail.core.error.Position;
import dev.dovetail.core.expr.ExprFactory;
import dev.dovetail.core.plan.Expr;
import java.util.List;

/** A user's function, as the planner sees it. */
public interface UserFunction {
    /** Whether a call gives rows, as an {@code ARRAY<ROW<...>>}, rather than one value. */
    boolean givesRows();

    /** Types a call, and casts the arguments to what the function takes. */
    Expr call(List<Expr> arguments, ExprFactory exprs, Position position);
}
