package dev.dovetail.connectors.kafka;

import dev.dovetail.core.connector.ConnectorFactory;
import dev.dovetail.core.connector.Plugins;
import dev.dovetail.core.connector.TableSink;
import dev.dovetail.core.connector.TableSource;
import dev.dovetail.core.option.Option;
import dev.dovetail.core.plan.Table;
import java.util.List;

/** Reads and writes Kafka topics. */
public final class KafkaConnector implements ConnectorFactory {
    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public List<Option<?>> options() {
        return KafkaOptions.ALL;
    }

    @Override
    public List<Option<String>> formatOptions() {
        return List.of(KafkaOptions.FORMAT, KafkaOptions.VALUE_FORMAT, KafkaOptions.KEY_FORMAT);
    }

    @Override
    public TableSource source(Table table, Plugins plugins) {
        return new KafkaSource(KafkaTable.of(table, plugins));
    }

    @Override
    public TableSink sink(Table table, Plugins plugins) {
        return new KafkaSink(KafkaTable.of(table, plugins));
    }
}
