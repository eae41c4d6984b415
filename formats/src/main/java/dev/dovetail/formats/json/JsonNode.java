package dev.dovetail.formats.json;

import java.util.List;
import java.util.Map;

/** A JSON value as it was written: numbers keep their text, and objects their repeated keys. */
sealed interface JsonNode {
    JsonNode NULL = new Scalar("null", false);

    /** A string's content, or the text of a number, a boolean or null. */
    record Scalar(String text, boolean quoted) implements JsonNode {}

    record Items(List<JsonNode> items) implements JsonNode {}

    record Members(List<Map.Entry<String, JsonNode>> members) implements JsonNode {}
}
