package dev.dovetail.core.connector;

import dev.dovetail.core.plan.SinkTarget;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.util.List;
import java.util.Map;

/** A table that can be written. */
public interface TableSink {
    /** Whether it takes updates and deletes. */
    boolean acceptsUpdates();

    /** The metadata columns that it can write, by key. */
    default Map<String, DataType> metadata() {
        return Map.of();
    }

    /** Connects, to write rows as {@link SinkTarget} lays them out. It fails as {@link TableSource#open} does. */
    SinkWriter open(List<Field> metadata, Host host);
}
