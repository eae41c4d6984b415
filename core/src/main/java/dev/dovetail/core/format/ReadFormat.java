package dev.dovetail.core.format;

import dev.dovetail.core.error.Notices;
import dev.dovetail.core.row.Slice;

/** A format that is set up to read one table. Safe to share between threads. */
public interface ReadFormat {
    /** A decoder for one thread at a time. */
    Decoder newDecoder(Framing framing, Notices notices);

    /**
     * Finds where a file can be cut so that its parts decode apart.
     *
     * @param bytes part of a file that starts at the start of a record
     * @return the length of the longest prefix that holds whole records only, which may be 0
     */
    int wholeRecords(Slice bytes);
}
