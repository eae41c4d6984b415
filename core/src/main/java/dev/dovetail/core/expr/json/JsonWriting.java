package dev.dovetail.core.expr.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.row.Values;
import dev.dovetail.core.type.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes JSON as Flink's functions do: without spaces, with members in the order of their names. */
public final class JsonWriting {
    private static final byte[] TINY = "0.000000".getBytes(UTF_8);

    private JsonWriting() {}

    /** Writes a value of a document. */
    public static void copy(JsonDocument document, int value, ByteWriter out) {
        if (document.isObject(value)) {
            copyObject(document, value, out);
        } else if (document.isArray(value)) {
            out.writeByte('[');
            for (int child = value + 1; child < document.after(value); child = document.after(child)) {
                separate(child > value + 1, out);
                copy(document, child, out);
            }
            out.writeByte(']');
        } else if (document.isString(value)) {
            JsonStrings.quote(document.content(value), out);
        } else {
            text(document, value, out);
        }
    }

    private static void copyObject(JsonDocument document, int object, ByteWriter out) {
        Map<String, Integer> names = new TreeMap<>();
        for (int name = object + 1; name < document.after(object); name = document.after(name + 1)) {
            names.put(document.content(name).decodeUtf8(), name);
        }
        out.writeByte('{');
        int start = out.size();
        for (int name : names.values()) {
            separate(out.size() > start, out);
            copy(document, name, out);
            out.writeByte(':');
            copy(document, name + 1, out);
        }
        out.writeByte('}');
    }

    /** Writes a string without its quotes, and any other value as JSON. */
    public static void text(JsonDocument document, int value, ByteWriter out) {
        if (!document.isScalar(value)) {
            copy(document, value, out);
            return;
        }
        Slice content = document.content(value);
        if (document.isNumber(value) && !printsAsWritten(content)) {
            out.writeUtf8(respell(content.decodeUtf8()));
        } else {
            out.write(content);
        }
    }

    /** Flink reads a number as a BigDecimal, which has no negative zero and its own way with exponents. */
    private static boolean printsAsWritten(Slice number) {
        byte[] bytes = number.array();
        for (int i = number.offset(); i < number.end(); i++) {
            if (bytes[i] > '9') {
                return false;
            }
        }
        int start = number.offset();
        return bytes[start] == '-'
                ? bytes[start + 1] != '0'
                : number.length() <= TINY.length
                        || !Arrays.equals(bytes, start, start + TINY.length, TINY, 0, TINY.length);
    }

    private static String respell(String number) {
        try {
            return new BigDecimal(number).toString();
        } catch (NumberFormatException e) {
            return number;
        }
    }

    /** Writes a SQL value. */
    public static void encode(DataType type, Slice value, ByteWriter out) {
        if (type.kind().isString()) {
            JsonStrings.quote(value, out);
        } else {
            encodeObject(type, Values.read(type, value), out);
        }
    }

    private static void encodeObject(DataType type, @Nullable Object value, ByteWriter out) {
        if (value == null) {
            out.writeUtf8("null");
            return;
        }
        switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> out.writeUtf8(value.toString());
            case FLOAT, DOUBLE -> {
                double number = ((Number) value).doubleValue();
                out.writeUtf8(
                        Double.isFinite(number) ? BigDecimal.valueOf(number).toString() : "\"" + number + "\"");
            }
            case ARRAY -> encodeArray(type.elementType(), (List<?>) value, out);
            case MAP, ROW -> encodeMembers(members(type, value), out);
            default -> quote(spell(value), out);
        }
    }

    private static String spell(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof Instant instant) {
            return spell(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
        }
        return value instanceof LocalDateTime time
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                : String.valueOf(value);
    }

    private static void encodeArray(DataType type, List<?> elements, ByteWriter out) {
        out.writeByte('[');
        for (int i = 0; i < elements.size(); i++) {
            separate(i > 0, out);
            encodeObject(type, elements.get(i), out);
        }
        out.writeByte(']');
    }

    private record Member(DataType type, @Nullable Object value) {}

    private static Map<String, Member> members(DataType type, Object value) {
        Map<String, Member> members = new TreeMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, content) -> members.put(spell(key), new Member(type.valueType(), content)));
        } else {
            for (int i = 0; i < type.fields().size(); i++) {
                members.put(type.fields().get(i).name(), new Member(type.fieldType(i), ((List<?>) value).get(i)));
            }
        }
        return members;
    }

    private static void encodeMembers(Map<String, Member> members, ByteWriter out) {
        out.writeByte('{');
        int start = out.size();
        members.forEach((name, member) -> {
            separate(out.size() > start, out);
            quote(name, out);
            out.writeByte(':');
            encodeObject(member.type(), member.value(), out);
        });
        out.writeByte('}');
    }

    private static void quote(String text, ByteWriter out) {
        JsonStrings.quote(Slice.of(text.getBytes(UTF_8)), out);
    }

    public static void separate(boolean needed, ByteWriter out) {
        if (needed) {
            out.writeByte(',');
        }
    }
}
