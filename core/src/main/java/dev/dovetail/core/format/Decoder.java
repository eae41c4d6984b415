package dev.dovetail.core.format;

import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.Slice;

/** Turns bytes into rows. */
public interface Decoder {
    /**
     * Decodes one message, or whole records of a file, of which the last may lack its line end. An exception from
     * {@code out} passes through untouched.
     *
     * @throws BadRecordException at a record that does not fit the table, unless the options say to skip such records
     */
    void decode(Slice bytes, ChangeConsumer out);

    /** Decodes a null message, which differs from an empty one. In most formats it holds no row. */
    default void decodeNullMessage(ChangeConsumer out) {}
}
