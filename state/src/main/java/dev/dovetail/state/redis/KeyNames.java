package dev.dovetail.state.redis;

import java.util.HexFormat;

/** The names of a job's keys. They are part of the stored format. */
final class KeyNames {
    /** No escaped text reads like this, since {@code nu} is no hexadecimal number. */
    static final String NULL = "%null";

    private static final String OWN = "dovetail";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final String prefix;

    /** Each of a script's jobs has keys of its own, as it has checkpoints of its own. */
    KeyNames(String prefix, int part) {
        this.prefix = (prefix.isEmpty() || prefix.endsWith(":") ? prefix : prefix + ":")
                + (part == 0 ? "" : OWN + ":part-" + (part + 1) + ":");
    }

    String marker() {
        return prefix + OWN + ":marker";
    }

    String catalog() {
        return prefix + OWN + ":tables";
    }

    String deadlines(String table, int group) {
        return prefix + OWN + ":deadlines:" + escaped(table) + ":" + group;
    }

    /** What the names of a table's rows and indexes start with. */
    String table(String table) {
        return prefix + (table.equals(OWN) ? "%64ovetail" : escaped(table));
    }

    private static String escaped(String text) {
        StringBuilder out = new StringBuilder();
        escape(text, out);
        return out.toString();
    }

    static void escape(String text, StringBuilder out) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c <= ' ' || c == ':' || c == '%' || c == 0x7F) {
                out.append('%').append(HEX.toHexDigits((byte) c));
            } else {
                out.append(c);
            }
        }
    }
}
