package dev.dovetail.state.redis;

import dev.dovetail.core.state.RowStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The slots of one store that differ from Redis. An empty one stands for a deletion. */
final class Overlay {
    private record Appointment(long time, Slot slot) {}

    private final boolean indexed;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final Map<String, Set<Slot>> slotsByKey = new HashMap<>();

    /** Every slot with a deadline is in here, for that time or an earlier one. */
    private final PriorityQueue<Appointment> queue = new PriorityQueue<>(Comparator.comparingLong(Appointment::time));

    private long heapBytes;

    Overlay(boolean indexed) {
        this.indexed = indexed;
    }

    @Nullable
    Slot get(String name) {
        return slots.get(name);
    }

    Set<Slot> under(String keyName) {
        return slotsByKey.getOrDefault(keyName, Set.of());
    }

    List<Slot> all() {
        return List.copyOf(slots.values());
    }

    int size() {
        return slots.size();
    }

    /** Takes note of a slot that has just been changed. */
    void put(Slot slot) {
        if (slot.entries.isEmpty() && !slot.stored) {
            forget(slot);
            return;
        }
        if (slot.countedBytes == 0) {
            slots.put(slot.name, slot);
            if (indexed) {
                slotsByKey
                        .computeIfAbsent(slot.keyName, name -> new HashSet<>(2))
                        .add(slot);
            }
        }
        count(slot, slot.heapBytes());
        long deadline = slot.firstDeadline();
        if (deadline < slot.queuedFor) {
            slot.queuedFor = deadline;
            queue.add(new Appointment(deadline, slot));
        }
    }

    /** A row that came and went between two sets of writes never reaches Redis. */
    private void forget(Slot slot) {
        slots.remove(slot.name);
        Set<Slot> siblings = slotsByKey.get(slot.keyName);
        if (siblings != null && siblings.remove(slot) && siblings.isEmpty()) {
            slotsByKey.remove(slot.keyName);
        }
        count(slot, 0);
        slot.queuedFor = RowStore.NEVER;
        if (slots.isEmpty()) {
            queue.clear();
        }
    }

    private void count(Slot slot, long bytes) {
        heapBytes += bytes - slot.countedBytes;
        slot.countedBytes = bytes;
    }

    long nextDeadline() {
        Appointment first = queue.peek();
        return first == null ? RowStore.NEVER : first.time();
    }

    /** A slot that may have expired entries, which must be {@link #put} again; or null if there is none. */
    @Nullable
    Slot pollDue(long now) {
        while (!queue.isEmpty() && nextDeadline() <= now) {
            Slot slot = queue.remove().slot();
            slot.queuedFor = RowStore.NEVER;
            if (!slot.entries.isEmpty()) {
                return slot;
            }
        }
        return null;
    }

    long heapBytes() {
        return heapBytes;
    }
}
