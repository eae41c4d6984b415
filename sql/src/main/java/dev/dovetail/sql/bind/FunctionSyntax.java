package dev.dovetail.sql.bind;

import dev.dovetail.core.plan.Expr;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Binds the call of a built-in function. */
record FunctionSyntax(Context context, Function<SqlNode, Expr> binder) {
    Expr bind(SqlCall call, String name) {
        List<Expr> arguments = call.getOperandList().stream()
                .filter(Objects::nonNull)
                .map(binder)
                .toList();
        return context.exprs.call(name, arguments, context.script.at(call));
    }
}
