package dev.dovetail.runtime;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;

/** Bytes that a task produced, held by a {@link StepMemory} until its step has been written. */
interface Block {
    int length();

    /** Appends a range of the block. */
    void copyTo(int from, int length, ByteWriter out);

    /** The whole block, by way of the scratch buffer if it is not in memory. */
    Slice view(ByteWriter scratch, Slice view);
}
