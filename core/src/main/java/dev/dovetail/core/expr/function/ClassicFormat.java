package dev.dovetail.core.expr.function;

import dev.dovetail.core.expr.runtime.CallSite;
import dev.dovetail.core.expr.runtime.Prepared;
import dev.dovetail.core.expr.runtime.Representations;
import dev.dovetail.core.expr.runtime.Times;
import dev.dovetail.core.expr.runtime.ZoneOffsets;
import dev.dovetail.core.row.Slice;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** A pattern of SimpleDateFormat, which reads leniently: it ignores trailing text, and February 30 is in March. */
public final class ClassicFormat implements Prepared {
    static final long UNREADABLE = Long.MIN_VALUE;
    private static final long LAST_SECOND = Long.MAX_VALUE / Times.MICROS_PER_SECOND / 2;

    private final SimpleDateFormat formatter;
    private final @Nullable DigitFormat digits;
    private final Map<ZoneId, TimeZone> zones = new HashMap<>();

    private ClassicFormat(String pattern) {
        formatter = new SimpleDateFormat(pattern, Locale.US);
        digits = DigitFormat.of(pattern);
    }

    public static ClassicFormat of(String pattern) {
        try {
            return new ClassicFormat(pattern);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(TimeFormat.problem(pattern, e), e);
        }
    }

    /** Without a zone, it writes the time in UTC. */
    Slice write(CallSite site, long seconds, @Nullable ZoneOffsets zone) {
        if (digits != null && seconds >= 0 && seconds < LAST_SECOND) {
            long micros = seconds * Times.MICROS_PER_SECOND;
            long local = zone == null ? micros : Times.toLocal(micros, zone);
            if (DigitFormat.covers(local)) {
                return digits.write(site, local);
            }
        }
        return Representations.toBytes(
                site, in(zone == null ? ZoneOffset.UTC : zone.zone()).format(seconds * 1000));
    }

    /** Milliseconds since 1970, or {@link #UNREADABLE}. */
    @SuppressWarnings("JavaUtilDate") // The class that Flink's results come from gives nothing else.
    long read(Slice text, ZoneId zone) {
        Date parsed = in(zone).parse(text.decodeUtf8(), new ParsePosition(0));
        return parsed == null ? UNREADABLE : parsed.getTime();
    }

    /** Reading a zone's name changes the formatter's zone, so it is set each time. */
    private SimpleDateFormat in(ZoneId zone) {
        formatter.setTimeZone(zones.computeIfAbsent(zone, id -> TimeZone.getTimeZone(id.normalized())));
        return formatter;
    }
}
