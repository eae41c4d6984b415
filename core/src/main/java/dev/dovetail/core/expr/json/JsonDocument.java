package dev.dovetail.core.expr.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.expr.runtime.Workspace;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import java.util.Arrays;

/**
 * A JSON text and an index of its values. A value is known by its number in the order of the text, in which the root
 * is 0, and a member of an object is two values: its name and its content. The same text is not scanned twice in a row,
 * so several paths into one column cost one scan.
 */
public final class JsonDocument implements Workspace {
    public static final int ROOT = 0;

    /** As in Flink, text that is nested deeper is no JSON. This bounds every recursion over a document. */
    private static final int DEEPEST = 1000;

    private static final int INVALID = -1;
    private static final byte[][] WORDS = {"true".getBytes(UTF_8), "false".getBytes(UTF_8), "null".getBytes(UTF_8)};

    /** The text, then a zero byte that ends every scanning loop. */
    private final ByteWriter text = new ByteWriter();

    private final Slice view = new Slice();
    private final ByteWriter decoded = new ByteWriter();
    private byte[] bytes = text.array();
    private int length;
    private boolean valid;
    private int count;
    private int[] starts = new int[32];
    private int[] ends = new int[32];
    private int[] followers = new int[32];
    private boolean[] escaped = new boolean[32];

    /** Tells whether the text starts with a JSON value. As in Flink, what follows that value does not matter. */
    public boolean load(Slice json) {
        if (!json.sameBytes(bytes, 0, length)) {
            text.clear();
            text.write(json);
            text.writeByte(0);
            bytes = text.array();
            length = json.length();
            count = 0;
            int end = scanValue(skipSpace(0), 1);
            valid = end != INVALID && (end == length || !isScalar(ROOT) || isString(ROOT) || skipSpace(end) > end);
        }
        return valid;
    }

    public boolean isObject(int value) {
        return bytes[starts[value]] == '{';
    }

    public boolean isArray(int value) {
        return bytes[starts[value]] == '[';
    }

    public boolean isScalar(int value) {
        return !isObject(value) && !isArray(value);
    }

    public boolean isString(int value) {
        return bytes[starts[value]] == '"';
    }

    public boolean isNull(int value) {
        return bytes[starts[value]] == 'n';
    }

    boolean isNumber(int value) {
        return bytes[starts[value]] == '-' || isDigit(starts[value]);
    }

    /** The value after this one and all that it holds. A value's first child, if it has any, is {@code value + 1}. */
    int after(int value) {
        return followers[value];
    }

    /** The elements of an array, or twice the members of an object. */
    int childCount(int value) {
        int children = 0;
        for (int child = value + 1; child < after(value); child = after(child)) {
            children++;
        }
        return children;
    }

    /** The content of the object's last member of this name, or -1. */
    int member(int object, byte[] name) {
        int found = -1;
        for (int key = object + 1; key < after(object); key = after(key + 1)) {
            if (content(key).sameBytes(name, 0, name.length)) {
                found = key + 1;
            }
        }
        return found;
    }

    /** A string without its quotes and escapes, or another scalar as it is written. Valid until the next is read. */
    Slice content(int value) {
        int quote = isString(value) ? 1 : 0;
        view.wrap(bytes, starts[value] + quote, ends[value] - starts[value] - 2 * quote);
        if (escaped[value]) {
            decoded.clear();
            JsonStrings.unescape(view, decoded);
            decoded.view(view);
        }
        return view;
    }

    /** A number that is not part of the text. It lasts until the next one. */
    int extraNumber(int number) {
        text.setSize(length + 1);
        text.writeUtf8(Integer.toString(number));
        bytes = text.array();
        int value = open(length + 1);
        ends[value] = text.size();
        followers[value] = count--;
        return value;
    }

    /** Returns where the value ends. */
    private int scanValue(int start, int depth) {
        int value = open(start);
        int end = switch (bytes[start]) {
            case '"' -> scanString(value, start + 1);
            case '{', '[' -> depth > DEEPEST ? INVALID : scanChildren(start, depth);
            case 't' -> scanWord(start, WORDS[0]);
            case 'f' -> scanWord(start, WORDS[1]);
            case 'n' -> scanWord(start, WORDS[2]);
            default -> scanNumber(start);
        };
        ends[value] = end;
        followers[value] = count;
        return end;
    }

    private int open(int start) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            ends = Arrays.copyOf(ends, count * 2);
            followers = Arrays.copyOf(followers, count * 2);
            escaped = Arrays.copyOf(escaped, count * 2);
        }
        starts[count] = start;
        escaped[count] = false;
        return count++;
    }

    private int scanChildren(int start, int depth) {
        boolean object = bytes[start] == '{';
        int closer = object ? '}' : ']';
        int at = skipSpace(start + 1);
        if (bytes[at] == closer) {
            return at + 1;
        }
        while (true) {
            at = object ? scanName(at, depth) : at;
            at = at == INVALID ? INVALID : scanValue(at, depth + 1);
            if (at == INVALID) {
                return INVALID;
            }
            at = skipSpace(at);
            if (bytes[at] != ',') {
                return bytes[at] == closer ? at + 1 : INVALID;
            }
            at = skipSpace(at + 1);
        }
    }

    /** Returns where the member's content starts. */
    private int scanName(int start, int depth) {
        int end = bytes[start] == '"' ? scanValue(start, depth) : INVALID;
        if (end == INVALID) {
            return INVALID;
        }
        int colon = skipSpace(end);
        return bytes[colon] == ':' ? skipSpace(colon + 1) : INVALID;
    }

    private int scanString(int value, int start) {
        byte[] input = bytes;
        int at = start;
        while (input[at] != '"') {
            if (input[at] == '\\') {
                escaped[value] = true;
                int size = JsonStrings.escapeLength(input, at, length);
                if (size == 0) {
                    return INVALID;
                }
                at += size;
            } else if ((input[at++] & 0xE0) == 0) {
                return INVALID;
            }
        }
        return at + 1;
    }

    private int scanWord(int start, byte[] word) {
        int end = start + word.length;
        return end <= length && Arrays.equals(bytes, start, end, word, 0, word.length) ? end : INVALID;
    }

    private int scanNumber(int start) {
        int at = bytes[start] == '-' ? start + 1 : start;
        at = bytes[at] == '0' ? at + 1 : scanDigits(at);
        if (at != INVALID && bytes[at] == '.') {
            at = scanDigits(at + 1);
        }
        if (at != INVALID && (bytes[at] == 'e' || bytes[at] == 'E')) {
            at = scanDigits(bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1);
        }
        return at;
    }

    private int scanDigits(int start) {
        int at = start;
        while (isDigit(at)) {
            at++;
        }
        return at == start ? INVALID : at;
    }

    private boolean isDigit(int at) {
        return bytes[at] >= '0' && bytes[at] <= '9';
    }

    private int skipSpace(int start) {
        int at = start;
        while (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\t' || bytes[at] == '\r') {
            at++;
        }
        return at;
    }
}
