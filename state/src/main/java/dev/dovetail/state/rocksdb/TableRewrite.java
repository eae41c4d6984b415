package dev.dovetail.state.rocksdb;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Key;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.state.StateContext;
import dev.dovetail.core.state.StateTable;
import dev.dovetail.core.state.StoredRow;

/** Stores a resumed table anew, because its TTL has changed. It reads each key group as it was, while it replaces it. */
record TableRewrite(Database database, StateTable table, TableFormat from, TableFormat to, long now) {
    void run(StateContext.GroupTasks tasks) {
        tasks.forEachGroup(this::rewrite);
    }

    private void rewrite(int group) {
        Addresses addresses = new Addresses(table, group);
        RocksRowStore store = new RocksRowStore(database, addresses, to, false);
        ByteWriter keyBytes = new ByteWriter();
        long oldBytes = 0;
        try (Database.Range old = database.range(addresses.start(), addresses.end())) {
            while (old.next()) {
                if (oldBytes == 0) {
                    database.deleteRange(addresses.start(), addresses.end());
                }
                byte[] address = old.key();
                byte[] value = old.value();
                oldBytes += address.length + value.length;
                if (Addresses.isChunk(address)) {
                    Chunk chunk = new Chunk(address, from);
                    chunk.load(value);
                    addresses.readKey(address, keyBytes);
                    copy(chunk, new Key().wrap(keyBytes.view(new Slice())), store);
                }
            }
        }
        store.flush();
        database.noteFreed(oldBytes);
    }

    private void copy(Chunk chunk, Key key, RocksRowStore store) {
        Slice row = new Slice();
        for (int entry = chunk.first(); chunk.has(entry); entry = chunk.after(entry)) {
            long deadline = table.movedDeadline(chunk.deadline(entry), from.ttlMillis(), now);
            StoredRow added = store.add(key, chunk.row(entry, row), deadline, chunk.copies(entry));
            // Equal rows that come to share an entry wait only if all of them did.
            boolean isFirst = added.copies() == chunk.copies(entry);
            added.setWaiting(chunk.isWaiting(entry) && (isFirst || added.isWaiting()));
            added.setMatches(chunk.matches(entry));
        }
    }
}
