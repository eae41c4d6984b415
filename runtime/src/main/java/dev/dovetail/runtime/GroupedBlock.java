package dev.dovetail.runtime;

import dev.dovetail.core.row.ByteWriter;

/** Keyed changes in order of key group, and within a group in order of arrival. */
final class GroupedBlock {
    private final Block block;
    private final int[] starts;

    /** Group g lies from {@code starts[g]} to {@code starts[g + 1]}. */
    GroupedBlock(Block block, int[] starts) {
        this.block = block;
        this.starts = starts;
    }

    int length() {
        return block.length();
    }

    boolean has(int group) {
        return starts[group + 1] > starts[group];
    }

    void copyTo(int group, ByteWriter out) {
        if (has(group)) {
            block.copyTo(starts[group], starts[group + 1] - starts[group], out);
        }
    }
}
