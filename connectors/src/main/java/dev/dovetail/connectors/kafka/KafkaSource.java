package dev.dovetail.connectors.kafka;

import dev.dovetail.core.connector.ChunkDecoder;
import dev.dovetail.core.connector.Host;
import dev.dovetail.core.connector.SourceReader;
import dev.dovetail.core.connector.TableSource;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Kafka table that has been checked for reading. */
final class KafkaSource implements TableSource {
    private final KafkaTable table;
    private final Boundary start;
    private final @Nullable Boundary end;

    KafkaSource(KafkaTable table) {
        this.table = table;
        start = Boundary.start(table);
        end = Boundary.end(table);
        // The formats check their options and types.
        table.value().reading(table.allColumns());
        if (table.key() != null) {
            table.key().reading(table.allColumns());
        }
    }

    @Override
    public boolean insertOnly() {
        return table.value().format().insertOnly();
    }

    @Override
    public boolean bounded() {
        return end != null;
    }

    @Override
    public Map<String, DataType> metadata() {
        return Metadata.readable();
    }

    @Override
    public SourceReader open(List<Integer> columns, List<Field> metadata, Host host) {
        Supplier<ChunkDecoder> decoders = MessageDecoder.supplier(table, columns, metadata, host.notices());
        return KafkaReader.open(table, start, end, decoders, host.notices());
    }
}
