package dev.dovetail.formats.text;

import java.time.LocalDate;
import java.time.Year;

/** The calendar of the years 0 to 9999, without objects. A date is the number that its digits spell: 20240131. */
final class Days {
    static final int NONE = Integer.MIN_VALUE;
    static final int SECONDS = 86_400;

    private static final int FIRST = (int) LocalDate.of(0, 1, 1).toEpochDay();
    private static final int LAST = (int) LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int[] BEFORE_MONTH = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    private static final int IN_400_YEARS = 146_097;

    private Days() {}

    /** The days since the epoch, or {@link #NONE} if there is no such date. */
    static int epochDay(int year, int month, int day) {
        if (month < 1 || month > 12 || day < 1) {
            return NONE;
        }
        boolean leap = Year.isLeap(year);
        int dayOfYear = beforeMonth(month, leap) + day - 1;
        return dayOfYear < beforeMonth(month + 1, leap) ? startOf(year) + dayOfYear : NONE;
    }

    /** The date, or {@link #NONE} if its year does not have four digits. */
    static int date(long epochDay) {
        if (epochDay < FIRST || epochDay > LAST) {
            return NONE;
        }
        // Years of average length drift from the calendar by less than two days, so this is the year or the next.
        int year = (int) (epochDay - FIRST + 2) * 400 / IN_400_YEARS;
        if (startOf(year) > epochDay) {
            year--;
        }
        int dayOfYear = (int) epochDay - startOf(year);
        boolean leap = Year.isLeap(year);
        int month = dayOfYear / 32 + 1;
        if (dayOfYear >= beforeMonth(month + 1, leap)) {
            month++;
        }
        return year * 10_000 + month * 100 + dayOfYear - beforeMonth(month, leap) + 1;
    }

    private static int startOf(int year) {
        return FIRST + year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    }

    private static int beforeMonth(int month, boolean leap) {
        return BEFORE_MONTH[month - 1] + (leap && month > 2 ? 1 : 0);
    }
}
