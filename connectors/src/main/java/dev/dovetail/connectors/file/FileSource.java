package dev.dovetail.connectors.file;

import dev.dovetail.core.connector.Host;
import dev.dovetail.core.connector.SourceReader;
import dev.dovetail.core.connector.TableSource;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.format.Framing;
import dev.dovetail.core.format.ReadFormat;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that is read from a file, a folder or a pipe. */
final class FileSource implements TableSource {
    private final FileTable table;
    private final ChunkSizes sizes;
    private final @Nullable Duration monitorInterval;

    FileSource(FileTable table, ChunkSizes sizes) {
        this.table = table;
        this.sizes = sizes;
        monitorInterval = table.options().find(FileOptions.MONITOR_INTERVAL);
        if (monitorInterval != null && monitorInterval.toMillis() == 0) {
            throw table.options()
                    .invalid(
                            FileOptions.MONITOR_INTERVAL,
                            "must be at least 1 ms",
                            "leave it out to read the files once");
        }
        table.reading(table.storedColumns()); // refuses the options and types that the format cannot read
    }

    @Override
    public boolean insertOnly() {
        return table.insertOnly();
    }

    @Override
    public boolean bounded() {
        return monitorInterval == null;
    }

    @Override
    public Map<String, DataType> metadata() {
        return FileMetadata.types();
    }

    @Override
    public SourceReader open(List<Integer> columns, List<Field> metadata, Host host) {
        FileLister lister = new FileLister(table);
        lister.checkRoot();
        List<InputFile> files = lister.list();
        if (files.isEmpty() && bounded()) {
            host.notices()
                    .warn("table " + Messages.quote(table.name()) + " has no files to read in '"
                            + table.root().shown() + "'");
        }
        boolean lengthKnown = bounded() && files.stream().noneMatch(InputFile::isPipe);
        ReadFormat format = table.reading(columns);
        ChunkQueue queue = new ChunkQueue(lengthKnown);
        FileFetcher fetcher = new FileFetcher(format, sizes, queue);
        Duration interval = monitorInterval;
        return new FileSourceReader(
                table.name(),
                queue,
                lengthKnown ? SourceReader.Pace.SHARE : SourceReader.Pace.FREE,
                interval == null
                        ? () -> fetcher.readOnce(files)
                        : () -> fetcher.monitor(lister, interval, host.notices()),
                () -> new FileChunkDecoder(format.newDecoder(Framing.FILE, host.notices()), table, columns, metadata));
    }
}
