package dev.dovetail.core.expr.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.expr.runtime.CallSite;
import dev.dovetail.core.expr.runtime.Times;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes times without allocating, for the patterns that mean the same in both of Java's pattern languages. */
final class DigitFormat {
    private static final Map<String, TimePart> PARTS = Map.of(
            "yyyy", TimePart.YEAR,
            "MM", TimePart.MONTH,
            "dd", TimePart.DAY,
            "HH", TimePart.HOUR,
            "mm", TimePart.MINUTE,
            "ss", TimePart.SECOND,
            "SSS", TimePart.MILLISECOND);

    /** The start of the year 10000. */
    private static final long END_MICROS = 253_402_300_800L * Times.MICROS_PER_SECOND;

    /** A number that takes the place of its letters in the pattern. */
    private record Digits(TimePart part, int start, int end) {}

    private final byte[] pattern;
    private final Digits[] numbers;

    private DigitFormat(byte[] pattern, Digits[] numbers) {
        this.pattern = pattern;
        this.numbers = numbers;
    }

    /** Null if the pattern has more than numbers of fixed width and the signs between them. */
    static @Nullable DigitFormat of(String text) {
        byte[] pattern = text.getBytes(UTF_8);
        List<Digits> numbers = new ArrayList<>();
        int start = 0;
        while (start < pattern.length) {
            int end = start + 1;
            while (end < pattern.length && pattern[end] == pattern[start]) {
                end++;
            }
            int sign = pattern[start];
            TimePart part = PARTS.get(new String(pattern, start, end - start, UTF_8));
            if (part != null) {
                numbers.add(new Digits(part, start, end));
            } else if (sign > 0 && (Character.isLetter(sign) || "'[]{}#".indexOf(sign) >= 0)) {
                return null;
            }
            start = end;
        }
        return new DigitFormat(pattern, numbers.toArray(Digits[]::new));
    }

    /** Outside these years the two languages differ in their calendars, zones and signs. */
    static boolean covers(long micros) {
        return micros >= 0 && micros < END_MICROS;
    }

    Slice write(CallSite site, long micros) {
        ByteWriter out = site.begin();
        out.write(pattern);
        for (Digits digits : numbers) {
            int rest = (int) digits.part().of(micros);
            for (int at = digits.end() - 1; at >= digits.start(); at--) {
                out.array()[at] = (byte) ('0' + rest % 10);
                rest /= 10;
            }
        }
        return site.finish();
    }
}
