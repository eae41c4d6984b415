package dev.dovetail.core.state.memory;

import dev.dovetail.core.state.RowStore;
import dev.dovetail.core.state.StateBackend;
import dev.dovetail.core.state.StateTable;

/** {@code 'state.backend.type' = 'hashmap'}. */
public final class MemoryBackend implements StateBackend {
    @Override
    public RowStore open(StateTable table, int keyGroup) {
        return new MemoryRowStore(table);
    }

    @Override
    public void close() {}
}
