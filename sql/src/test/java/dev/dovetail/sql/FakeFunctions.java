package dev.dovetail.sql;

import dev.dovetail.core.error.Position;
import dev.dovetail.core.expr.ExprFactory;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.udf.FunctionLoader;
import dev.dovetail.core.udf.UserFunction;
import java.util.ArrayList;
import java.util.List;

/** Functions whose value is the name of their class. A class named {@code Rows} is a table function. */
final class FakeFunctions implements FunctionLoader {
    final List<String> jars = new ArrayList<>();

    @Override
    public void addJar(String location, Position position) {
        jars.add(location);
    }

    @Override
    public UserFunction load(String name, String className, Position declared) {
        return new UserFunction() {
            @Override
            public boolean givesRows() {
                return className.equals("Rows");
            }

            @Override
            public Expr call(List<Expr> arguments, ExprFactory exprs, Position position) {
                return givesRows()
                        ? Expr.Literal.of(
                                List.of(List.of(className)), DataType.array(DataType.rowOf(List.of(DataType.STRING))))
                        : Expr.Literal.of(className, DataType.STRING);
            }
        };
    }
}
