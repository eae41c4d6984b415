package dev.dovetail.formats.cdc;

import dev.dovetail.formats.json.JsonNode;
import dev.dovetail.formats.json.JsonTrees;
import dev.dovetail.formats.text.Column;
import dev.dovetail.formats.text.ScalarParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Defines Kafka Connect's decimals: the unscaled value in big-endian two's complement, as Base64. The scale is in the
 * schema, or for a VariableScaleDecimal beside the value, as in {@code {"scale":2,"value":"B8Y="}}.
 */
final class Base64Decimals {
    static final String SCALE = "scale";
    static final String VALUE = "value";
    static final int LARGEST_SCALE = 99_999;

    private static final Pattern SCALE_TEXT = Pattern.compile("-?\\d{1,5}");
    private static final int LONGEST_TEXT = 500;
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    private Base64Decimals() {}

    static @Nullable Integer scale(JsonNode node) {
        String text = JsonTrees.textOf(node);
        return SCALE_TEXT.matcher(text).matches() ? Integer.valueOf(text) : null;
    }

    /** Reads a value for a numeric column, or gives null for one that json reads. The scale is the schema's, if any. */
    static @Nullable Object parse(Column column, JsonNode node, @Nullable Integer scale, ScalarParser plain) {
        Integer ownScale = scale(node.get(SCALE));
        if (ownScale != null && node.get(VALUE) instanceof JsonNode.Scalar value && value.quoted()) {
            return decode(column, value.text(), ownScale, plain);
        }
        if (!(node instanceof JsonNode.Scalar scalar && scalar.quoted())) {
            return null;
        }
        if (scale != null) {
            return decode(column, scalar.text(), scale, plain);
        }
        // In an integer column, a word is more likely a mistake than a decimal, unless it has Base64's padding.
        boolean likely = !column.type().kind().isInteger() || scalar.text().endsWith("=");
        if (likely && isBase64(scalar.text()) && !ScalarParser.isNumber(scalar.text())) {
            throw column.misfit(
                    scalar.text(),
                    "it looks like a Base64 decimal, and the message has no schema that gives its scale",
                    ConnectSchema.SEND_SCHEMA + "set its decimal.handling.mode=string");
        }
        return null;
    }

    private static boolean isBase64(String text) {
        return text.length() % 4 == 0 && BASE64.matcher(text).matches();
    }

    private static Object decode(Column column, String text, int scale, ScalarParser plain) {
        if (text.length() > LONGEST_TEXT || !isBase64(text)) {
            throw column.misfit(
                    text,
                    "it is not the Base64 decimal that the message says it is",
                    "correct the value, or declare the column as STRING");
        }
        BigInteger unscaled = new BigInteger(Base64.getDecoder().decode(text));
        return plain.parse(column, new BigDecimal(unscaled, scale).toString());
    }
}
