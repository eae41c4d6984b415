package dev.dovetail.connectors.kafka;

import dev.dovetail.connectors.kafka.SavedScan.Range;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Notices;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.option.Option;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Decides what to read of each partition, in a job's first run and in its later ones. */
record ScanRanges(KafkaTable table, OffsetLookup lookup, Notices notices) {
    private static final Option<String> RESET = KafkaOptions.property("auto.offset.reset");

    /** The partitions must be assigned. */
    Map<TopicPartition, Range> pinned(Boundary start, @Nullable Boundary end, Set<TopicPartition> partitions) {
        Map<TopicPartition, Long> starts = lookup.starts(start, partitions);
        return ranges(starts, end == null ? Map.of() : lookup.ends(end, partitions));
    }

    /** For partitions that have appeared since the job's first run began. */
    Map<TopicPartition, Range> whole(Set<TopicPartition> partitions) {
        return ranges(lookup.earliest(partitions), Map.of());
    }

    private static Map<TopicPartition, Range> ranges(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Range> ranges = new HashMap<>();
        starts.forEach((partition, start) ->
                ranges.put(partition, new Range(start, ends.getOrDefault(partition, SavedScan.NO_END))));
        return ranges;
    }

    /** A bounded scan keeps the partitions and the ends of its first run. */
    Map<TopicPartition, Range> resumed(SavedScan saved, boolean bounded, Set<TopicPartition> partitions) {
        Map<TopicPartition, Range> held = whole(partitions);
        Map<TopicPartition, Range> ranges = new HashMap<>(bounded ? Map.of() : held);
        Set<String> gone = new TreeSet<>();
        saved.ranges().forEach((partition, range) -> {
            Range whole = held.get(partition);
            if (whole != null) {
                ranges.put(partition, stillHeld(partition, range, whole.next()));
            } else if (!range.isFinished()) {
                if (bounded || table.topics().pattern() == null) {
                    throw cannotResume(partition, range, "the partition no longer exists", "start over with --fresh");
                }
                gone.add(partition.topic());
            }
        });
        gone.forEach(this::warnOfDeletion);
        return ranges;
    }

    void warnOfDeletion(String topic) {
        notices.warn("topic " + Messages.quote(topic) + " of " + table.shown() + " no longer exists");
    }

    private Range stillHeld(TopicPartition partition, Range range, long earliest) {
        if (range.isFinished() || range.next() >= earliest) {
            return range;
        }
        UserException loss = cannotResume(
                partition,
                range,
                "the records before offset " + earliest + " were deleted before they were read",
                "set 'properties.auto.offset.reset' to 'earliest' to go on without them, or start over with --fresh");
        if (!table.options().get(RESET.withDefault("none")).strip().equalsIgnoreCase("earliest")) {
            throw loss;
        }
        notices.warn(loss.place() + ": " + loss.problem());
        return new Range(earliest, range.end());
    }

    private UserException cannotResume(TopicPartition partition, Range range, String reason, String hint) {
        return new UserException(
                ErrorCode.CHECKPOINT,
                OffsetLookup.shown(partition) + ", offset " + range.next(),
                "the checkpoint has " + table.shown() + " go on from here, but " + reason,
                hint);
    }
}
