package dev.dovetail.core.expr.runtime;

import java.time.Instant;
import java.time.Month;
import java.time.Year;

/** Arithmetic on dates, times and timestamps: a compact timestamp is its microseconds, and a wide one an Instant. */
public final class Times {
    public static final long MILLIS_PER_DAY = 86_400_000;
    public static final long MICROS_PER_MILLI = 1000;
    public static final long MICROS_PER_DAY = MILLIS_PER_DAY * MICROS_PER_MILLI;

    static final long MICROS_PER_SECOND = 1_000_000;
    static final long SECONDS_PER_DAY = 86_400;

    private static final long NANOS_PER_MICRO = 1000;
    private static final long LAST_SECOND = Long.MAX_VALUE / MICROS_PER_SECOND - 1;

    /** The calendar repeats after 400 years. Counted from March 1, a year has its leap day last. */
    private static final long DAYS_PER_ERA = 146_097;

    private static final long DAYS_FROM_YEAR_ZERO_TO_EPOCH = 719_468;

    private Times() {}

    public static Instant widen(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    public static long compact(Instant value) {
        return value.getEpochSecond() * MICROS_PER_SECOND + value.getNano() / NANOS_PER_MICRO;
    }

    /** Holds wide timestamps to the range of compact ones, so that either converts to the other. */
    public static Instant requireInRange(CallSite site, Instant value) {
        if (Math.abs(value.getEpochSecond()) > LAST_SECOND) {
            throw site.failure("the timestamp " + value + " is out of range", null);
        }
        return value;
    }

    public static long truncate(long value, long unit) {
        return value - Math.floorMod(value, unit);
    }

    public static Instant truncate(Instant value, long unitNanos) {
        return Instant.ofEpochSecond(value.getEpochSecond(), truncate(value.getNano(), unitNanos));
    }

    public static long dateOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    public static long timeOf(long micros) {
        return Math.floorMod(micros, MICROS_PER_DAY) / MICROS_PER_MILLI;
    }

    public static long addMillisToTime(long time, long millis) {
        return Math.floorMod(time + millis % MILLIS_PER_DAY, MILLIS_PER_DAY);
    }

    /** Only the interval's whole days count. */
    public static long addMillisToDate(long date, long millis) {
        return date + millis / MILLIS_PER_DAY;
    }

    public static long addMillis(long micros, long millis) {
        return micros + millis * MICROS_PER_MILLI;
    }

    public static Instant addMillis(Instant value, long millis) {
        return value.plusMillis(millis);
    }

    public static long addMonths(long micros, long months) {
        long date = dateOf(micros);
        return micros + (addMonthsToDate(date, months) - date) * MICROS_PER_DAY;
    }

    public static Instant addMonths(Instant value, long months) {
        long date = Math.floorDiv(value.getEpochSecond(), SECONDS_PER_DAY);
        return value.plusSeconds((addMonthsToDate(date, months) - date) * SECONDS_PER_DAY);
    }

    /** A day that the month lacks becomes its last. As LocalDate.plusMonths, without the objects. */
    public static long addMonthsToDate(long date, long months) {
        long days = date + DAYS_FROM_YEAR_ZERO_TO_EPOCH;
        long year = Math.floorDiv(days * 400, DAYS_PER_ERA) + 1;
        while (firstOfMarch(year) > days) {
            year--;
        }
        long dayOfYear = days - firstOfMarch(year);
        long monthFromMarch = (5 * dayOfYear + 2) / 153;
        long dayOfMonth = dayOfYear - daysBefore(monthFromMarch);

        long target = year * 12 + monthFromMarch + months;
        long targetYear = Math.floorDiv(target, 12);
        int targetMonth = Math.floorMod(target, 12);
        int length = Month.MARCH.plus(targetMonth).length(Year.isLeap(targetYear + 1));
        return firstOfMarch(targetYear)
                + daysBefore(targetMonth)
                + Math.min(dayOfMonth, length - 1)
                - DAYS_FROM_YEAR_ZERO_TO_EPOCH;
    }

    private static long firstOfMarch(long year) {
        return year * 365 + Math.floorDiv(year, 4) - Math.floorDiv(year, 100) + Math.floorDiv(year, 400);
    }

    private static long daysBefore(long monthFromMarch) {
        return (153 * monthFromMarch + 2) / 5;
    }

    public static long toLocal(long micros, ZoneOffsets zone) {
        return micros + zone.atInstant(Math.floorDiv(micros, MICROS_PER_SECOND)) * MICROS_PER_SECOND;
    }

    public static Instant toLocal(Instant value, ZoneOffsets zone) {
        return value.plusSeconds(zone.atInstant(value.getEpochSecond()));
    }

    public static long fromLocal(long micros, ZoneOffsets zone) {
        return micros - zone.atLocal(Math.floorDiv(micros, MICROS_PER_SECOND)) * MICROS_PER_SECOND;
    }

    public static Instant fromLocal(Instant value, ZoneOffsets zone) {
        return value.minusSeconds(zone.atLocal(value.getEpochSecond()));
    }
}
