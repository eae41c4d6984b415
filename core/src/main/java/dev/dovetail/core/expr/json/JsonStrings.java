package dev.dovetail.core.expr.json;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import java.util.HexFormat;

/** The escapes of JSON's strings. */
public final class JsonStrings {
    private static final String LETTERS = "\"\\bfnrt/";
    private static final String MEANINGS = "\"\\\b\f\n\r\t/";
    private static final int UNICODE_ESCAPE = 6;

    private JsonStrings() {}

    /** The length of the escape at this backslash, or 0 if it is none. */
    static int escapeLength(byte[] bytes, int at, int end) {
        if (at + 1 < end && LETTERS.indexOf(bytes[at + 1]) >= 0) {
            return 2;
        }
        return at + UNICODE_ESCAPE <= end && bytes[at + 1] == 'u' && unit(bytes, at) >= 0 ? UNICODE_ESCAPE : 0;
    }

    private static int unit(byte[] bytes, int escape) {
        int unit = 0;
        for (int i = escape + 2; i < escape + UNICODE_ESCAPE; i++) {
            unit = (unit << 4) | Character.digit(bytes[i], 16);
        }
        return unit;
    }

    /** Tells whether every backslash began an escape. Half of a surrogate pair becomes a question mark. */
    public static boolean unescape(Slice text, ByteWriter out) {
        byte[] bytes = text.array();
        int at = text.offset();
        while (at < text.end()) {
            int size = bytes[at] == '\\' ? escapeLength(bytes, at, text.end()) : 1;
            if (size == 0) {
                return false;
            } else if (size < UNICODE_ESCAPE) {
                out.writeByte(size == 1 ? bytes[at] : MEANINGS.charAt(LETTERS.indexOf(bytes[at + 1])));
            } else {
                char unit = (char) unit(bytes, at);
                int next = at + size;
                boolean pair = next < text.end()
                        && bytes[next] == '\\'
                        && escapeLength(bytes, next, text.end()) == UNICODE_ESCAPE
                        && Character.isSurrogatePair(unit, (char) unit(bytes, next));
                writeUtf8(
                        pair
                                ? Character.toCodePoint(unit, (char) unit(bytes, next))
                                : Character.isSurrogate(unit) ? '?' : unit,
                        out);
                size += pair ? UNICODE_ESCAPE : 0;
            }
            at += size;
        }
        return true;
    }

    private static void writeUtf8(int codePoint, ByteWriter out) {
        int more = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out.writeByte(more == 0 ? codePoint : (0xFF80 >> more) | (codePoint >> (6 * more)));
        for (int i = more - 1; i >= 0; i--) {
            out.writeByte(0x80 | ((codePoint >> (6 * i)) & 0x3F));
        }
    }

    /** Writes a string in quotes, and escapes only what must be. */
    static void quote(Slice text, ByteWriter out) {
        out.writeByte('"');
        for (int i = text.offset(); i < text.end(); i++) {
            byte next = text.array()[i];
            if (next != '"' && next != '\\' && (next & 0xE0) != 0) {
                out.writeByte(next);
            } else {
                out.writeUtf8(escape((char) next, HexFormat.of().withUpperCase()));
            }
        }
        out.writeByte('"');
    }

    /** A string in quotes and in ASCII, with its slashes escaped too. */
    public static String quoteInAscii(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            boolean plain = next >= ' ' && next < 0x7F && MEANINGS.indexOf(next) < 0;
            quoted.append(plain ? String.valueOf(next) : escape(next, HexFormat.of()));
        }
        return quoted.append('"').toString();
    }

    private static String escape(char unit, HexFormat digits) {
        int known = MEANINGS.indexOf(unit);
        return known >= 0 ? "\\" + LETTERS.charAt(known) : "\\u" + digits.toHexDigits(unit);
    }
}
