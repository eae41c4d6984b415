package dev.dovetail.core.connector;

import dev.dovetail.core.error.UserException;
import dev.dovetail.core.row.ChangeConsumer;

/** Decodes the chunks of the reader that made it. */
@FunctionalInterface
public interface ChunkDecoder {
    /** Emits rows of the scan's type. A bad record is a {@link UserException} that names its place. */
    void decode(Chunk chunk, ChangeConsumer out);
}
