package dev.dovetail.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.row.ByteWriter;
import java.util.Arrays;

/** Base64 between parts of arrays, which the JDK's codec cannot do without allocating. */
public final class Base64Text {
    private static final byte[] ALPHABET =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(UTF_8);
    private static final byte[] VALUES = new byte[256];

    static {
        Arrays.fill(VALUES, (byte) -1);
        for (byte value = 0; value < ALPHABET.length; value++) {
            VALUES[ALPHABET[value]] = value;
        }
    }

    private Base64Text() {}

    public static void encode(byte[] bytes, int start, int end, ByteWriter out) {
        byte[] target = out.reserve(Math.multiplyExact((end - start + 2) / 3, 4));
        int to = out.size();
        for (int at = start; at < end; at += 3) {
            int count = Math.min(end - at, 3);
            int group = 0;
            for (int index = 0; index < count; index++) {
                group |= (bytes[at + index] & 0xFF) << (16 - index * 8);
            }
            for (int index = 0; index < 4; index++) {
                target[to++] = index <= count ? ALPHABET[group >>> (18 - index * 6) & 0x3F] : (byte) '=';
            }
        }
        out.setSize(to);
    }

    /** Appends the bytes that padded Base64 stands for. Any other text gives false, and appends nothing. */
    public static boolean decode(byte[] text, int start, int end, ByteWriter out) {
        if ((end - start) % 4 != 0) {
            return false;
        }
        int last = end;
        while (last > start && end - last < 2 && text[last - 1] == '=') {
            last--;
        }
        byte[] target = out.reserve(last - start);
        int to = out.size();
        int pending = 0;
        int pendingBits = 0;
        for (int at = start; at < last; at++) {
            int value = VALUES[text[at] & 0xFF];
            if (value < 0) {
                return false;
            }
            pending = pending << 6 | value;
            pendingBits += 6;
            if (pendingBits >= 8) {
                pendingBits -= 8;
                target[to++] = (byte) (pending >>> pendingBits);
            }
        }
        out.setSize(to);
        return true;
    }
}
