package dev.dovetail.formats.json;

import static dev.dovetail.formats.text.ScalarReader.UNSURE;

import dev.dovetail.formats.text.Literals;
import java.util.Arrays;
import java.util.List;

/** Finds the values of some keys in an object, in any order. It predicts keys as {@link ObjectReader} does. */
public final class KeyScanner {
    /** Reads or skips a value other than null, and returns where it ends, or is unsure. */
    @FunctionalInterface
    public interface Visitor {
        int visit(int key, byte[] in, int at);
    }

    /** In place of a position: the key is missing, or its value is null. */
    public static final int ABSENT = -1;

    private static final int NULL = -2;

    private final JsonSyntax syntax;
    private final Visitor visitor;
    private final KeyTable keys;
    private final Key opening = new Key(new byte[0], Key.NO_FIELD);
    private final int[] starts;

    public KeyScanner(List<String> names, JsonSyntax syntax) {
        this(names, syntax, (key, in, at) -> syntax.skipValue(in, at));
    }

    /** A key is known by its index among the names. */
    public KeyScanner(List<String> names, JsonSyntax syntax, Visitor visitor) {
        this.syntax = syntax;
        this.visitor = visitor;
        keys = new KeyTable(names);
        opening.next = keys.other();
        starts = new int[names.size()];
    }

    /** Returns where the object ends. It is unsure of one that repeats a key. */
    public int scan(byte[] in, int start) {
        if (in[start] != '{') {
            return UNSURE;
        }
        Arrays.fill(starts, ABSENT);
        Key key = opening;
        int at = syntax.skipSpace(in, start + 1);
        while (in[at] != '}') {
            at = key.next.isAt(in, at)
                    ? syntax.skipSpace(in, at + key.next.spelledLength())
                    : keys.lookUpNext(key, in, at, syntax);
            if (at < 0) {
                return UNSURE;
            }
            key = key.next;
            at = key.field == Key.NO_FIELD ? syntax.skipValue(in, at) : visit(key.field, in, at);
            at = syntax.nextItem(in, at, '}');
            if (at < 0) {
                return UNSURE;
            }
        }
        return at + 1;
    }

    /** Where the key's value starts in the object that was scanned last, or {@link #ABSENT}. */
    public int start(int key) {
        return Math.max(starts[key], ABSENT);
    }

    /** Whether the key is there, with the value null. */
    public boolean isNull(int key) {
        return starts[key] == NULL;
    }

    private int visit(int key, byte[] in, int at) {
        if (starts[key] != ABSENT) {
            return UNSURE;
        }
        if (Literals.isNull(in, at)) {
            starts[key] = NULL;
            return at + Literals.NULL_LENGTH;
        }
        starts[key] = at;
        return visitor.visit(key, in, at);
    }
}
