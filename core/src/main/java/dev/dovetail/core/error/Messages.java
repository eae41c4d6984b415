package dev.dovetail.core.error;

import java.util.Collection;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Pieces of error messages. */
public final class Messages {
    private static final int LONGEST_QUOTE = 80;

    private Messages() {}

    /** Quotes a user's text for one line of a message: shortened, and with no control character left in it. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().limit(LONGEST_QUOTE).forEach(c -> {
            if (Character.isISOControl(c)) {
                quoted.append(String.format(Locale.ROOT, "\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        boolean shortened = text.codePointCount(0, text.length()) > LONGEST_QUOTE;
        return quoted.append(shortened ? "...'" : "'").toString();
    }

    /** Suggests the candidate nearest to a misspelt name, or gives {@code otherwise} when none is near. */
    public static String suggest(String name, Collection<String> candidates, String otherwise) {
        String nearest = null;
        int limit = Math.min(name.length() / 3 + 1, 4) + 1;
        for (String candidate : new TreeSet<>(candidates)) {
            if (Math.abs(candidate.length() - name.length()) < limit) {
                int distance = distance(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
                if (distance < limit) {
                    nearest = candidate;
                    limit = distance;
                }
            }
        }
        return nearest == null ? otherwise : "did you mean " + quote(nearest) + "?";
    }

    /** The number of single-character insertions, deletions and replacements that turn one text into the other. */
    private static int distance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length()];
    }
}
