package dev.dovetail.connectors.file;

import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.format.Encoder;
import dev.dovetail.core.format.Framing;
import dev.dovetail.core.format.WriteFormat;
import dev.dovetail.core.row.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each record to the part file of its partition, and rolls those files. An unpartitioned table has one. */
final class FileSinkWriter implements SinkWriter {
    private static final int SOLE_BUFFER_BYTES = 256 * 1024;
    private static final int PARTITION_BUFFER_BYTES = 32 * 1024;

    private final FileTable table;
    private final WriteFormat format;
    private final RollingPolicy rolling;
    private final @Nullable String successFile;
    private final InstantSource clock;
    private final OpenFiles openFiles;
    private final String partPrefix = "part-" + UUID.randomUUID() + "-0-";
    private final Map<PartitionKey, Partition> partitions = new LinkedHashMap<>();
    private final PartitionKey key = new PartitionKey(new Slice());
    private final Slice record = new Slice();
    private @Nullable Partition latest;
    private long nextPart;

    /** No partition rolls before this time. A write can only put a deadline off. */
    private long earliestDeadline = Long.MAX_VALUE;

    FileSinkWriter(
            FileTable table,
            WriteFormat format,
            RollingPolicy rolling,
            @Nullable String successFile,
            InstantSource clock) {
        this.table = table;
        this.format = format;
        this.rolling = rolling;
        this.successFile = successFile;
        this.clock = clock;
        openFiles =
                new OpenFiles(table.partitioning().columns().isEmpty() ? SOLE_BUFFER_BYTES : PARTITION_BUFFER_BYTES);
    }

    @Override
    public Encoder newEncoder() {
        return new RecordEncoder(table, format.newEncoder(Framing.FILE));
    }

    @Override
    public void write(Slice records) {
        long now = clock.millis();
        byte[] array = records.array();
        for (int at = records.offset(); at < records.end(); at = record.end()) {
            key.bytes().wrap(array, at + RecordEncoder.HEADER_BYTES, RecordEncoder.keyLength(array, at));
            record.wrap(array, key.bytes().end(), RecordEncoder.recordLength(array, at));
            if (record.length() > 0) {
                partitionOfKey().append(now);
            }
        }
    }

    @Override
    public void endStep() {
        long now = clock.millis();
        if (now < earliestDeadline) {
            return;
        }
        latest = null;
        earliestDeadline = Long.MAX_VALUE;
        for (Iterator<Partition> all = partitions.values().iterator(); all.hasNext(); ) {
            Partition partition = all.next();
            if (now >= partition.deadline()) {
                partition.publish();
                partition.markComplete();
                all.remove();
            } else {
                earliestDeadline = Math.min(earliestDeadline, partition.deadline());
            }
        }
    }

    @Override
    public void finish() {
        // All are written out first, so that a full disk publishes none of them.
        partitions.values().forEach(partition -> partition.withPart(PartFile::suspend));
        partitions.values().forEach(Partition::publish);
        partitions.values().forEach(Partition::markComplete);
    }

    @Override
    public void close() {
        partitions.values().forEach(partition -> partition.withPart(PartFile::discard));
        partitions.clear();
    }

    private Partition partitionOfKey() {
        Partition partition = latest != null && latest.ownKey.equals(key) ? latest : partitions.get(key);
        if (partition == null) {
            partition = new Partition(
                    key.copy(), inside(table.root(), table.partitioning().folder(key.bytes())));
            partitions.put(partition.ownKey, partition);
        }
        latest = partition;
        return partition;
    }

    private static Location inside(Location folder, String name) {
        try {
            return folder.at(folder.path().resolve(name));
        } catch (InvalidPathException e) {
            throw folder.cannot("write to", "nothing can be named " + Messages.quote(name), Location.LOCALE_HINT)
                    .causedBy(e);
        }
    }

    /** A folder that has had records lately. */
    private final class Partition {
        private final PartitionKey ownKey;
        private final Location folder;
        private @Nullable PartFile part;
        private long openedMillis;
        private long writtenMillis;

        Partition(PartitionKey ownKey, Location folder) {
            this.ownKey = ownKey;
            this.folder = folder;
        }

        void append(long now) {
            writtenMillis = now;
            if (part == null) {
                part = new PartFile(folder, partPrefix + nextPart++, openFiles);
                openedMillis = now;
                earliestDeadline = Math.min(earliestDeadline, deadline());
            }
            part.append(record);
            if (part.size() >= rolling.fileBytes()) {
                publish();
            }
        }

        long deadline() {
            return rolling.deadline(openedMillis, writtenMillis);
        }

        void withPart(Consumer<PartFile> action) {
            if (part != null) {
                action.accept(part);
            }
        }

        void publish() {
            withPart(PartFile::publish);
            part = null;
        }

        void markComplete() {
            if (successFile != null) {
                try {
                    Files.write(inside(folder, successFile).path(), new byte[0]);
                } catch (IOException e) {
                    throw folder.cannot("write to", e);
                }
            }
        }
    }
}
