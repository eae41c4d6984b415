package dev.dovetail.core.expr.function;

import dev.dovetail.core.expr.runtime.CallSite;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.ZoneId;

/**
 * Makes a public static method a SQL function: {@code charLength} is {@code CHAR_LENGTH}. Overloads must take different
 * operands. The method is not called if an argument is NULL, and returns null for NULL.
 *
 * <p>A parameter or the result may be of any of these classes that suits its SQL type:
 *
 * <pre>
 * boolean      BOOLEAN
 * long         an integer, a DATE, a TIME or an interval
 * double       FLOAT, DOUBLE
 * BigDecimal   DECIMAL; a result is rounded to its type
 * Instant      a timestamp; one without a zone is taken as UTC
 * String       a string, decoded
 * Slice        the bytes of any value; a string is UTF-8
 * Slice[]      last only: one or more further arguments, with nulls for NULLs
 * </pre>
 *
 * Two parameters stand for no argument: a {@link CallSite}, first, and the session's {@link ZoneId}, last.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
    Operand[] takes();

    Result gives();

    /** Whether the result can be NULL though no argument is. */
    boolean canBeNull() default false;

    /** Whether some arguments stop the job. */
    boolean canFail() default false;

    /** Whether the same arguments always give the same result. */
    boolean repeatable() default true;
}
