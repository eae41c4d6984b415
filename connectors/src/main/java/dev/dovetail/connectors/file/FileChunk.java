package dev.dovetail.connectors.file;

import dev.dovetail.core.connector.Chunk;
import dev.dovetail.core.row.Slice;

/**
 * Whole records of one file.
 *
 * @param start the place of the first record
 */
record FileChunk(FilePlace start, Slice records, double progress, BufferPool pool) implements Chunk {
    @Override
    public int bytes() {
        return records.length();
    }

    @Override
    public void release() {
        pool.give(records.array());
    }
}
