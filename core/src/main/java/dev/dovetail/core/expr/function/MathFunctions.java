package dev.dovetail.core.expr.function;

import static dev.dovetail.core.expr.function.Operand.APPROXIMATE;
import static dev.dovetail.core.expr.function.Operand.DECIMAL;
import static dev.dovetail.core.expr.function.Operand.INTEGER;
import static dev.dovetail.core.expr.function.Result.LIKE_FIRST;

import java.math.BigDecimal;

/** Functions on numbers. */
public final class MathFunctions {
    private MathFunctions() {}

    @SqlFunction(takes = INTEGER, gives = LIKE_FIRST)
    public static long abs(long value) {
        return Math.abs(value);
    }

    @SqlFunction(takes = APPROXIMATE, gives = LIKE_FIRST)
    public static double abs(double value) {
        return Math.abs(value);
    }

    @SqlFunction(takes = DECIMAL, gives = LIKE_FIRST)
    public static BigDecimal abs(BigDecimal value) {
        return value.abs();
    }
}
