package dev.dovetail.formats.json;

import java.util.List;
import java.util.Map;

/** A JSON value as it was written: numbers keep their text, and objects their repeated keys. */
public sealed interface JsonNode {
    /** The last value of this key, or a JSON null if there is none or this is no object. */
    default JsonNode get(String key) {
        JsonNode value = Scalar.NULL;
        if (this instanceof Members object) {
            for (Map.Entry<String, JsonNode> member : object.members()) {
                if (member.getKey().equals(key)) {
                    value = member.getValue();
                }
            }
        }
        return value;
    }

    default boolean isNull() {
        return equals(Scalar.NULL);
    }

    /** A string's content, or the text of a number, a boolean or null. */
    record Scalar(String text, boolean quoted) implements JsonNode {
        public static final JsonNode NULL = new Scalar("null", false);
    }

    record Items(List<JsonNode> items) implements JsonNode {}

    record Members(List<Map.Entry<String, JsonNode>> members) implements JsonNode {}
}
