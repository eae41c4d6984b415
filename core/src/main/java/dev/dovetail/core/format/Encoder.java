package dev.dovetail.core.format;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.ChangeKind;
import dev.dovetail.core.row.Slice;

/** Turns changes into bytes. It runs inside the parallel tasks. */
@FunctionalInterface
public interface Encoder {
    /** Appends one record. */
    void encode(ChangeKind kind, Slice row, ByteWriter out);

    /** Whether this row is a null message, which differs from an empty one. {@link #encode} refuses such a row. */
    default boolean isNullMessage(Slice row) {
        return false;
    }
}
