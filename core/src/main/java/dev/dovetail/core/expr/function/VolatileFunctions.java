package dev.dovetail.core.expr.function;

import static dev.dovetail.core.expr.function.Result.INSTANT_MILLIS;

import java.time.Instant;
import java.time.InstantSource;

/** Functions that read the clock or draw a random number. */
public final class VolatileFunctions {
    private VolatileFunctions() {}

    @SqlFunction(
            takes = {},
            gives = INSTANT_MILLIS,
            repeatable = false)
    public static Instant proctime(InstantSource clock) {
        return clock.instant();
    }

    @SqlFunction(
            takes = {},
            gives = INSTANT_MILLIS,
            repeatable = false)
    public static Instant now(InstantSource clock) {
        return clock.instant();
    }

    @SqlFunction(
            takes = {},
            gives = INSTANT_MILLIS,
            repeatable = false)
    public static Instant currentTimestamp(InstantSource clock) {
        return clock.instant();
    }
}
