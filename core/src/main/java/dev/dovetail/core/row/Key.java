package dev.dovetail.core.row;

/** A reusable view of a key's row, with its hash. */
public final class Key {
    /** Keys are spread over this many groups. A group's state is touched by one task at a time. */
    public static final int GROUPS = 128;

    private static final int GROUP_SHIFT = Integer.SIZE - Integer.numberOfTrailingZeros(GROUPS);

    private final Slice bytes = new Slice();
    private int hash;

    public Key wrap(Slice key) {
        return wrap(key.array(), key.offset(), key.length(), Hash.of(key));
    }

    Key wrap(byte[] array, int offset, int length, int knownHash) {
        bytes.wrap(array, offset, length);
        hash = knownHash;
        return this;
    }

    public Slice bytes() {
        return bytes;
    }

    public int hash() {
        return hash;
    }

    /** From the hash's top bits, which leaves the low ones to the indexes within a group. */
    public int group() {
        return hash >>> GROUP_SHIFT;
    }
}
