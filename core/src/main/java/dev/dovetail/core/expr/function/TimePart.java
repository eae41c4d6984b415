package dev.dovetail.core.expr.function;

import dev.dovetail.core.expr.runtime.Days;
import dev.dovetail.core.expr.runtime.Keyword;
import dev.dovetail.core.expr.runtime.Times;

/** What EXTRACT reads. Some parts are also units, of so many months or milliseconds. */
public enum TimePart implements Keyword {
    MILLENNIUM(0, 0),
    CENTURY(0, 0),
    DECADE(0, 0),
    YEAR(12, 0),
    ISOYEAR(0, 0),
    QUARTER(3, 0),
    MONTH(1, 0),
    WEEK(0, 7 * Times.MILLIS_PER_DAY),
    DAY(0, Times.MILLIS_PER_DAY),
    DOY(0, 0),
    DOW(0, 0),
    ISODOW(0, 0),
    HOUR(0, 3_600_000),
    MINUTE(0, 60_000),
    SECOND(0, 1000),
    MILLISECOND(0, 1),
    MICROSECOND(0, 0),
    NANOSECOND(0, 0),
    EPOCH(0, 0);

    private final int months;
    private final long millis;

    TimePart(int months, long millis) {
        this.months = months;
        this.millis = millis;
    }

    public int months() {
        return months;
    }

    public long millis() {
        return millis;
    }

    /** Of a local time in microseconds. */
    long of(long micros) {
        long date = Times.dateOf(micros);
        return switch (this) {
            case MILLENNIUM -> (Days.yearOf(date) + 999) / 1000;
            case CENTURY -> (Days.yearOf(date) + 99) / 100;
            case DECADE -> Days.yearOf(date) / 10;
            case YEAR -> Days.yearOf(date);
            case ISOYEAR -> Days.yearOf(thursday(date));
            case QUARTER, MONTH -> Math.floorMod(Days.monthOf(date), 12) / months + 1;
            case WEEK -> daysIntoYear(thursday(date)) / 7 + 1;
            case DAY -> date - Days.firstOf(Days.monthOf(date)) + 1;
            case DOY -> daysIntoYear(date) + 1;
            case DOW -> Days.sinceSunday(date) + 1;
            case ISODOW -> Days.sinceMonday(date) + 1;
            case HOUR -> Times.timeOf(micros) / millis;
            case MINUTE, SECOND -> Times.timeOf(micros) / millis % 60;
            case MILLISECOND -> Times.timeOf(micros) % 1000;
            case MICROSECOND -> Math.floorMod(micros, Times.MICROS_PER_SECOND);
            case NANOSECOND -> Math.floorMod(micros, Times.MICROS_PER_SECOND) * 1000;
            case EPOCH -> Math.floorDiv(micros, Times.MICROS_PER_SECOND);
        };
    }

    /** An ISO week belongs to the year of its Thursday. */
    private static long thursday(long date) {
        return date - Days.sinceMonday(date) + 3;
    }

    private static long daysIntoYear(long date) {
        return date - Days.firstOf(Days.yearOf(date) * 12);
    }
}
