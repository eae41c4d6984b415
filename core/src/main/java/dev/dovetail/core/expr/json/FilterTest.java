package dev.dovetail.core.expr.json;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One test in a filter, such as {@code @.price > 10}.
 *
 * @param operator empty if the test is only that the path leads somewhere
 * @param literal a number, a word, or the content of a string
 */
record FilterTest(JsonPath path, String operator, String literal, boolean quoted) {
    boolean holds(JsonDocument document, int candidate) {
        Selection found = path.follow(document, candidate);
        if (operator.isEmpty()) {
            return found.size() > 0;
        }
        Integer order = found.size() == 1 && document.isScalar(found.get(0)) ? order(document, found.get(0)) : null;
        if (order == null) {
            return operator.equals("!=");
        }
        return switch (operator) {
            case "==" -> order == 0;
            case "!=" -> order != 0;
            case "<" -> order < 0;
            case "<=" -> order <= 0;
            case ">" -> order > 0;
            default -> order >= 0;
        };
    }

    /** Null if the two cannot be compared. A number and a string of its digits are equal, but have no order. */
    private @Nullable Integer order(JsonDocument document, int value) {
        String content = document.content(value).decodeUtf8();
        if (quoted && document.isString(value)) {
            return content.compareTo(literal);
        }
        boolean mixed = quoted || document.isString(value);
        try {
            int order = new BigDecimal(content).compareTo(new BigDecimal(literal));
            return mixed && !operator.equals("==") && !operator.equals("!=") ? null : Integer.valueOf(order);
        } catch (NumberFormatException e) {
            return !mixed && content.equals(literal) ? Integer.valueOf(0) : null;
        }
    }
}
