package dev.dovetail.core.expr.runtime;

/** The calendar, on days since 1970. It answers as LocalDate does, without the objects. */
public final class Days {
    /** The calendar repeats after 400 years. Counted from March 1, a year has its leap day last. */
    private static final long DAYS_PER_ERA = 146_097;

    private static final long DAYS_FROM_YEAR_ZERO_TO_EPOCH = 719_468;
    private static final int MONTHS_BEFORE_MARCH = 2;

    private Days() {}

    /** The date's month, counted from January of the year 0. */
    public static long monthOf(long date) {
        long days = date + DAYS_FROM_YEAR_ZERO_TO_EPOCH;
        long year = Math.floorDiv(days * 400, DAYS_PER_ERA) + 1;
        while (firstOfMarch(year) > days) {
            year--;
        }
        return year * 12 + (5 * (days - firstOfMarch(year)) + 2) / 153 + MONTHS_BEFORE_MARCH;
    }

    /** The first day of a month that is counted as {@link #monthOf} counts. */
    public static long firstOf(long month) {
        long fromMarch = month - MONTHS_BEFORE_MARCH;
        return firstOfMarch(Math.floorDiv(fromMarch, 12))
                + (153L * Math.floorMod(fromMarch, 12) + 2) / 5
                - DAYS_FROM_YEAR_ZERO_TO_EPOCH;
    }

    public static long yearOf(long date) {
        return Math.floorDiv(monthOf(date), 12);
    }

    public static long sinceMonday(long date) {
        return Math.floorMod(date + 3, 7);
    }

    public static long sinceSunday(long date) {
        return sinceMonday(date + 1);
    }

    private static long firstOfMarch(long year) {
        return year * 365 + Math.floorDiv(year, 4) - Math.floorDiv(year, 100) + Math.floorDiv(year, 400);
    }
}
