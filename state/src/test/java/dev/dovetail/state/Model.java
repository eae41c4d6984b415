package dev.dovetail.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What a store must hold, kept in plain collections. */
final class Model {
    record Slot(int table, String key, String row) {}

    record Entry(int copies, int matches, boolean waiting, long deadline) {}

    final Map<Slot, Entry> entries = new HashMap<>();

    Model copy() {
        Model copy = new Model();
        copy.entries.putAll(entries);
        return copy;
    }

    /** A key's rows. Equal rows may or may not share an entry in the store, so the model always merges them. */
    Map<String, Entry> rowsOf(int table, String key) {
        Map<String, Entry> rows = new TreeMap<>();
        entries.forEach((slot, entry) -> {
            if (slot.table() == table && Objects.equals(slot.key(), key)) {
                rows.put(slot.row(), entry);
            }
        });
        return rows;
    }
}
