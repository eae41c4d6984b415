package dev.dovetail.connectors.kafka;

import static dev.dovetail.connectors.kafka.KafkaOptions.PARTITIONER;

import dev.dovetail.connectors.kafka.KafkaOptions.Guarantee;
import dev.dovetail.core.connector.Host;
import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.connector.TableSink;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.format.WriteFormat;
import dev.dovetail.core.option.Option;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka table that has been checked for writing. */
final class KafkaSink implements TableSink {
    private final KafkaTable table;
    private final WriteFormat valueFormat;
    private final @Nullable WriteFormat keyFormat;
    private final @Nullable Integer partition;

    KafkaSink(KafkaTable table) {
        this.table = table;
        checkGuarantee(table.options());
        partition = fixedPartition(table);
        valueFormat = table.value().writing();
        keyFormat = table.key() == null ? null : table.key().writing();
    }

    private static void checkGuarantee(Options options) {
        Option<Guarantee> guarantee =
                options.has(KafkaOptions.SEMANTIC) ? KafkaOptions.SEMANTIC : KafkaOptions.GUARANTEE;
        if (options.get(guarantee) == Guarantee.EXACTLY_ONCE) {
            throw new UserException(
                    ErrorCode.UNSUPPORTED,
                    options.positionOf(guarantee),
                    "exactly-once delivery to Kafka is not supported yet",
                    "set '" + guarantee.key() + "' to 'at-least-once'");
        }
        Option<String> transactionalId = KafkaOptions.property("transactional.id");
        if (options.has(transactionalId)) {
            throw options.invalid(
                    transactionalId, "cannot be set", "remove it; 'sink.delivery-guarantee' governs transactions");
        }
    }

    /** Null leaves the choice to the producer. One writer serves the table, so 'fixed' is Flink's first task. */
    private static @Nullable Integer fixedPartition(KafkaTable table) {
        Options options = table.options();
        return switch (options.get(PARTITIONER).strip().toLowerCase(Locale.ROOT)) {
            case "default" -> null;
            case "fixed" -> 0;
            case "round-robin" -> {
                if (table.key() != null) {
                    throw options.invalid(
                            PARTITIONER,
                            "cannot be 'round-robin' when messages have keys",
                            "use 'default', or remove 'key.fields'");
                }
                yield null;
            }
            default ->
                throw options.invalid(
                        PARTITIONER,
                        "cannot be " + options.shown(PARTITIONER),
                        "it must be 'default', 'fixed' or 'round-robin'; a Kafka partitioner class goes in 'properties.partitioner.class'");
        };
    }

    @Override
    public boolean acceptsUpdates() {
        return !table.value().format().insertOnly();
    }

    @Override
    public Map<String, DataType> metadata() {
        return Metadata.writable();
    }

    @Override
    public SinkWriter open(List<Field> metadata, Host host) {
        if (table.topics().only() == null && metadata.stream().map(Metadata::of).noneMatch(Metadata.TOPIC::equals)) {
            throw table.options()
                    .invalid(
                            table.topics().option(),
                            "allows several topics, so each row must say which it goes to",
                            "add the column `topic` STRING METADATA, or name one topic");
        }
        return KafkaWriter.open(
                table, new MessageFrames(table, keyFormat, valueFormat, metadata, partition), host.notices());
    }
}
