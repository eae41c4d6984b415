package dev.dovetail.connectors.print;

import dev.dovetail.core.row.ByteWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Dates and times as {@code java.time} shows them, without allocating. */
final class TimeText {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** Years are counted from March, which puts each leap day at the end of its year, four years and century. */
    private static final long MARCH_OF_YEAR_ZERO = LocalDate.of(0, 3, 1).toEpochDay();

    private static final int DAYS_IN_400_YEARS = 146_097;
    private static final int DAYS_IN_4_YEARS = 1461;
    private static final int DAYS_IN_5_MONTHS = 153;

    private TimeText() {}

    /** Returns false, having written nothing, outside the years 1 to 9999. */
    static boolean date(long epochDay, ByteWriter out) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            return false;
        }
        int quarterDays = (int) (epochDay - MARCH_OF_YEAR_ZERO) * 4 + 3;
        int quarterDaysOfCentury = (quarterDays % DAYS_IN_400_YEARS) | 3;
        int year = quarterDays / DAYS_IN_400_YEARS * 100 + quarterDaysOfCentury / DAYS_IN_4_YEARS;
        int fifthDaysOfYear = quarterDaysOfCentury % DAYS_IN_4_YEARS / 4 * 5 + 2;
        int monthsSinceJanuary = fifthDaysOfYear / DAYS_IN_5_MONTHS + 2;
        NumberText.digits(year + monthsSinceJanuary / 12, 4, out);
        part('-', monthsSinceJanuary % 12 + 1, 2, out);
        part('-', fifthDaysOfYear % DAYS_IN_5_MONTHS / 5 + 1, 2, out);
        return true;
    }

    static void time(int millisOfDay, ByteWriter out) {
        clock(millisOfDay / 1000, millisOfDay % 1000 * NANOS_PER_MILLI, false, out);
    }

    /** Writes an {@link Instant} or else a {@link LocalDateTime}. It returns false where {@link #date} does. */
    static boolean timestamp(long epochSecond, int nanos, boolean instant, ByteWriter out) {
        if (!date(Math.floorDiv(epochSecond, SECONDS_PER_DAY), out)) {
            return false;
        }
        out.writeByte('T');
        clock(Math.floorMod(epochSecond, SECONDS_PER_DAY), nanos, instant, out);
        if (instant) {
            out.writeByte('Z');
        }
        return true;
    }

    private static void clock(int secondOfDay, int nanos, boolean alwaysSeconds, ByteWriter out) {
        NumberText.digits(secondOfDay / 3600, 2, out);
        part(':', secondOfDay / 60 % 60, 2, out);
        if (alwaysSeconds || secondOfDay % 60 != 0 || nanos != 0) {
            part(':', secondOfDay % 60, 2, out);
        }
        if (nanos % 1000 != 0) {
            part('.', nanos, 9, out);
        } else if (nanos % NANOS_PER_MILLI != 0) {
            part('.', nanos / 1000, 6, out);
        } else if (nanos != 0) {
            part('.', nanos / NANOS_PER_MILLI, 3, out);
        }
    }

    private static void part(char separator, int value, int digits, ByteWriter out) {
        out.writeByte(separator);
        NumberText.digits(value, digits, out);
    }
}
