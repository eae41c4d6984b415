package dev.dovetail.formats;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;

/** The text that Flink makes of a value, worked out with the JDK alone. */
public final class FlinkText {
    private FlinkText() {}

    public static String of(Object value, boolean plainDecimals, String beforeTime) {
        if (value instanceof BigDecimal decimal) {
            return plainDecimals
                    ? decimal.toPlainString()
                    : decimal.stripTrailingZeros().toString();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + beforeTime + DateTimeFormatter.ISO_LOCAL_TIME.format(timestamp);
        } else if (value instanceof Instant instant) {
            return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), plainDecimals, beforeTime) + "Z";
        }
        return value.toString();
    }
}
