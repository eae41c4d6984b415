package dev.dovetail.state.redis;

import dev.dovetail.core.row.Key;
import dev.dovetail.core.row.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Moves a table's rows to a new TTL. Each value says which TTL it is under, so a pass that was cut short can be repeated. */
final class TtlChange {
    private final Keyspace keyspace;
    private final TableFormat format;
    private final long now;

    TtlChange(Keyspace keyspace, TableFormat format, long now) {
        this.keyspace = keyspace;
        this.format = format;
        this.now = now;
    }

    void apply() {
        keyspace.scan(format.stem(), this::move);
        for (int group = 0; group < Key.GROUPS; group++) {
            unlistVanishedRows(group);
            if (!format.table.expires()) {
                keyspace.command("DEL", format.deadlines(group));
            }
        }
    }

    private void move(List<String> names) {
        Reply values = keyspace.values(names);
        Map<Integer, List<Slot>> byGroup = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (format.owns(values.bytes(i))) {
                Slot slot = format.decode(names.get(i), values.bytes(i));
                for (Slot.Entry entry : slot.entries) {
                    entry.deadline = format.table.movedDeadline(entry.deadline, slot.storedTtlMillis, now);
                }
                byGroup.computeIfAbsent(new Key().wrap(Slice.of(slot.key)).group(), group -> new ArrayList<>())
                        .add(slot);
            }
        }
        write(byGroup);
    }

    /** Rows that Redis expired under the old TTL stay expired, and must leave indexes that now live longer. */
    private void unlistVanishedRows(int group) {
        List<Slot> vanished = new ArrayList<>();
        Keyspace.Due due;
        long passedOver = 0;
        do {
            due = keyspace.due(format.deadlines(group), passedOver, now);
            for (int i = 0; i < due.names().size(); i++) {
                if (due.values().bytes(i) == null) {
                    vanished.add(format.decode(due.names().get(i), null));
                }
            }
            passedOver += due.names().size();
        } while (due.nextDeadline() <= now);
        write(Map.of(group, vanished));
    }

    private void write(Map<Integer, List<Slot>> byGroup) {
        List<List<Object>> calls = new ArrayList<>();
        byGroup.forEach((group, slots) -> format.writesOf(group, slots).forEach(batch -> calls.add(batch.arguments())));
        keyspace.runAll(Script.WRITE, calls);
    }
}
