package dev.dovetail.core.expr.function;

import static dev.dovetail.core.expr.function.Operand.APPROXIMATE;
import static dev.dovetail.core.expr.function.Operand.DECIMAL;
import static dev.dovetail.core.expr.function.Operand.INTEGER;
import static dev.dovetail.core.expr.function.Operand.STRING;
import static dev.dovetail.core.expr.function.Operand.TIMESTAMP;
import static dev.dovetail.core.expr.function.Operand.TIMESTAMP_LTZ;
import static dev.dovetail.core.expr.function.Result.INSTANT_MILLIS;
import static dev.dovetail.core.expr.function.Result.LOCAL_MILLIS;
import static dev.dovetail.core.expr.function.Result.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.expr.runtime.CallSite;
import dev.dovetail.core.expr.runtime.TimeReader;
import dev.dovetail.core.row.Slice;
import java.math.BigDecimal;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Functions on dates and times. Which of Java's two pattern languages a function speaks is Flink's choice. */
public final class TimeFunctions {
    private static final Slice DEFAULT_FORMAT = Slice.of("yyyy-MM-dd HH:mm:ss".getBytes(UTF_8));

    /** The years 0 to 9999. */
    private static final long FIRST_MILLI = -62_167_219_200_000L;

    private static final long LAST_MILLI = 253_402_300_799_999L;

    private TimeFunctions() {}

    @SqlFunction(takes = STRING, gives = LOCAL_MILLIS, canBeNull = true)
    public static @Nullable Instant toTimestamp(Slice text) {
        return TimeReader.timestamp(text);
    }

    /** What the format leaves out comes from 1970-01-01 00:00. Text that does not fit it is tried without it. */
    @SqlFunction(
            takes = {STRING, STRING},
            gives = LOCAL_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestamp(CallSite site, Slice text, Slice format) {
        DateTimeFormatter formatter = formatter(site, format);
        try {
            TemporalAccessor parsed = formatter.parse(text.decodeUtf8());
            return LocalDateTime.of(
                            field(parsed, ChronoField.YEAR, 1970),
                            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
                            field(parsed, ChronoField.DAY_OF_MONTH, 1),
                            field(parsed, ChronoField.HOUR_OF_DAY, 0),
                            field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                            field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
                            field(parsed, ChronoField.NANO_OF_SECOND, 0))
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            return TimeReader.timestamp(StringFunctions.trim(site, text));
        }
    }

    private static int field(TemporalAccessor parsed, ChronoField field, int otherwise) {
        return parsed.isSupported(field) ? parsed.get(field) : otherwise;
    }

    @SqlFunction(takes = INTEGER, gives = INSTANT_MILLIS, canBeNull = true)
    public static @Nullable Instant toTimestampLtz(long millis) {
        return millis < FIRST_MILLI || millis > LAST_MILLI ? null : Instant.ofEpochMilli(millis);
    }

    @SqlFunction(
            takes = {INTEGER, INTEGER},
            gives = INSTANT_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestampLtz(CallSite site, long epoch, long precision) {
        long unit = millisPerUnit(site, precision);
        return epoch < FIRST_MILLI || epoch > LAST_MILLI ? null : toTimestampLtz(epoch * unit);
    }

    @SqlFunction(
            takes = {APPROXIMATE, INTEGER},
            gives = INSTANT_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestampLtz(CallSite site, double epoch, long precision) {
        double millis = epoch * (double) millisPerUnit(site, precision);
        return Double.isNaN(millis) ? null : toTimestampLtz((long) millis);
    }

    /** Flink drops a DECIMAL's fraction, though it keeps a DOUBLE's. */
    @SqlFunction(
            takes = {DECIMAL, INTEGER},
            gives = INSTANT_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestampLtz(CallSite site, BigDecimal epoch, long precision) {
        return toTimestampLtz(site, epoch.toBigInteger().doubleValue(), precision);
    }

    /** As in Flink, the text is in UTC whatever the session's zone. */
    @SqlFunction(takes = STRING, gives = INSTANT_MILLIS, canBeNull = true)
    public static @Nullable Instant toTimestampLtz(Slice text) {
        return toTimestamp(text);
    }

    @SqlFunction(
            takes = {STRING, STRING},
            gives = INSTANT_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestampLtz(CallSite site, Slice text, Slice format) {
        return toTimestamp(site, text, format);
    }

    @SqlFunction(
            takes = {STRING, STRING, STRING},
            gives = INSTANT_MILLIS,
            canBeNull = true,
            canFail = true)
    public static @Nullable Instant toTimestampLtz(CallSite site, Slice text, Slice format, String zone) {
        Instant local = toTimestamp(site, text, format);
        try {
            return local == null
                    ? null
                    : local.atZone(ZoneOffset.UTC)
                            .withZoneSameLocal(ZoneId.of(zone))
                            .toInstant();
        } catch (DateTimeException e) {
            throw site.failure(
                            Messages.quote(zone) + " is not a time zone", "name one such as 'Asia/Shanghai' or 'UTC'")
                    .causedBy(e);
        }
    }

    private static long millisPerUnit(CallSite site, long precision) {
        if (precision != 0 && precision != 3) {
            throw site.failure(
                    "TO_TIMESTAMP_LTZ cannot take the precision " + precision,
                    "use 0 for seconds or 3 for milliseconds");
        }
        return precision == 0 ? 1000 : 1;
    }

    @SqlFunction(takes = INTEGER, gives = TEXT)
    public static String fromUnixtime(CallSite site, long seconds, ZoneId zone) {
        return fromUnixtime(site, seconds, DEFAULT_FORMAT, zone);
    }

    @SqlFunction(
            takes = {INTEGER, STRING},
            gives = TEXT,
            canFail = true)
    public static String fromUnixtime(CallSite site, long seconds, Slice format, ZoneId zone) {
        return classicFormat(site, format, zone).format(seconds * 1000);
    }

    @SqlFunction(
            takes = {TIMESTAMP, STRING},
            gives = TEXT,
            canFail = true)
    public static String dateFormat(CallSite site, Instant timestamp, Slice format) {
        return format(site, LocalDateTime.ofInstant(timestamp, ZoneOffset.UTC), format);
    }

    @SqlFunction(
            takes = {TIMESTAMP_LTZ, STRING},
            gives = TEXT,
            canFail = true)
    public static String dateFormat(CallSite site, Instant timestamp, Slice format, ZoneId zone) {
        return format(site, timestamp.atZone(zone), format);
    }

    @SqlFunction(
            takes = {STRING, STRING},
            gives = TEXT,
            canBeNull = true,
            canFail = true)
    public static @Nullable String dateFormat(CallSite site, Slice text, Slice format) {
        Instant timestamp = TimeReader.timestamp(text);
        return timestamp == null ? null : dateFormat(site, timestamp, format);
    }

    private static String format(CallSite site, TemporalAccessor time, Slice format) {
        try {
            return formatter(site, format).format(time);
        } catch (DateTimeException e) {
            throw badFormat(site, format, e);
        }
    }

    private static DateTimeFormatter formatter(CallSite site, Slice format) {
        try {
            return site.prepared(
                    format, DateTimeFormatter.class, pattern -> DateTimeFormatter.ofPattern(pattern, Locale.US));
        } catch (IllegalArgumentException e) {
            throw badFormat(site, format, e);
        }
    }

    private static SimpleDateFormat classicFormat(CallSite site, Slice format, ZoneId zone) {
        try {
            return site.prepared(format, SimpleDateFormat.class, pattern -> {
                SimpleDateFormat formatter = new SimpleDateFormat(pattern, Locale.US);
                formatter.setTimeZone(TimeZone.getTimeZone(zone.normalized()));
                return formatter;
            });
        } catch (IllegalArgumentException e) {
            throw badFormat(site, format, e);
        }
    }

    private static UserException badFormat(CallSite site, Slice format, RuntimeException cause) {
        return site.failure(
                        "cannot use the time format " + Messages.quote(format.decodeUtf8()) + ": "
                                + Messages.quote(String.valueOf(cause.getMessage())),
                        "write one such as 'yyyy-MM-dd HH:mm:ss', and quote letters that stand for themselves")
                .causedBy(cause);
    }
}
