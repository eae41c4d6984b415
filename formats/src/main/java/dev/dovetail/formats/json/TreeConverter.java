package dev.dovetail.formats.json;

import dev.dovetail.core.option.Options;
import dev.dovetail.core.row.Values;
import dev.dovetail.core.type.Field;
import dev.dovetail.core.type.TypeKind;
import dev.dovetail.formats.text.BadValueException;
import dev.dovetail.formats.text.Column;
import dev.dovetail.formats.text.ErrorPolicy;
import dev.dovetail.formats.text.ScalarParser;
import dev.dovetail.formats.text.Utf8;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Defines what a JSON value means in each type. It gives the classes that {@link Values} expects. */
public final class TreeConverter {
    private final ScalarParser scalars;
    private final ErrorPolicy errors;
    private final boolean failOnMissing;
    private final String failOnMissingKey;

    public TreeConverter(Options options, ErrorPolicy errors) {
        this.errors = errors;
        scalars = new ScalarParser(
                options.get(JsonOptions.TIMESTAMP_STYLE), options.fullKey(JsonOptions.TIMESTAMP_STYLE));
        failOnMissing = options.get(JsonOptions.FAIL_ON_MISSING_FIELD);
        failOnMissingKey = options.fullKey(JsonOptions.FAIL_ON_MISSING_FIELD);
    }

    /** Throws a {@link BadValueException} if the object cannot become a row of this type. */
    public List<@Nullable Object> row(Column row, Spelling spelling, JsonNode.Members object) {
        Map<String, JsonNode> byName = byName(object);
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : row.type().fields()) {
            Column column = row.field(values.size());
            if (failOnMissing && !byName.containsKey(field.name())) {
                throw new BadValueException(
                        "the record has no key for " + column,
                        "add the key, or remove '" + failOnMissingKey + "' to read it as NULL");
            }
            values.add(value(
                    column, spelling.field(field.name()), byName.getOrDefault(field.name(), JsonNode.Scalar.NULL)));
        }
        return values;
    }

    /** Of repeated keys the last wins. */
    private static Map<String, JsonNode> byName(JsonNode.Members object) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> member : object.members()) {
            if (Utf8.isDamaged(member.getKey())) {
                throw new BadValueException(
                        "the key " + Utf8.quote(member.getKey()) + " is not valid UTF-8", "convert the input to UTF-8");
            }
            byName.put(member.getKey(), member.getValue());
        }
        return byName;
    }

    public @Nullable Object value(Column column, Spelling spelling, JsonNode node) {
        if (node.isNull()) {
            if (!column.type().nullable()) {
                throw column.cannotBeNull();
            }
            return null;
        }
        try {
            return presentValue(column, spelling, node);
        } catch (BadValueException fault) {
            errors.readAsNull(column, fault);
            return null;
        }
    }

    private Object presentValue(Column column, Spelling spelling, JsonNode node) {
        Object special = spelling.parse(column, node, scalars);
        if (special != null) {
            return special;
        }
        TypeKind kind = column.type().kind();
        if (kind == TypeKind.ROW && node instanceof JsonNode.Members object) {
            return row(column, spelling, object);
        }
        if (kind == TypeKind.MAP && node instanceof JsonNode.Members object) {
            Column values = column.element();
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            byName(object).forEach((key, value) -> map.put(key, value(values, spelling.element(), value)));
            return map;
        }
        if (kind == TypeKind.ARRAY && node instanceof JsonNode.Items array) {
            Column elements = column.element();
            List<@Nullable Object> list = new ArrayList<>();
            array.items().forEach(item -> list.add(value(elements, spelling.element(), item)));
            return list;
        }
        if (kind.isString() || (node instanceof JsonNode.Scalar scalar && takes(kind, scalar))) {
            return scalars.parse(column, JsonTrees.textOf(node));
        }
        throw column.misfit(
                JsonTrees.textOf(node),
                "it is " + shapeOf(node),
                "declare a type of that shape, or STRING, which takes any");
    }

    /** The number 1234 and the word true happen to be valid Base64, but nobody means them so. */
    private static boolean takes(TypeKind kind, JsonNode.Scalar scalar) {
        return !kind.isNested() && (scalar.quoted() || !kind.isBinary());
    }

    private static String shapeOf(JsonNode node) {
        if (node instanceof JsonNode.Scalar scalar) {
            return scalar.quoted() ? "a string" : "a number or a boolean";
        }
        return node instanceof JsonNode.Items ? "an array" : "an object";
    }
}
