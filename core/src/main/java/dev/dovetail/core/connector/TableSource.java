package dev.dovetail.core.connector;

import dev.dovetail.core.error.UserException;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.util.List;
import java.util.Map;

/** A table that can be read. */
public interface TableSource {
    boolean insertOnly();

    /** Whether its input ends. */
    boolean bounded();

    /** The metadata columns that it offers, by key. */
    default Map<String, DataType> metadata() {
        return Map.of();
    }

    /**
     * Connects, and fixes where reading starts. What is missing or unreachable is a {@link UserException} within seconds.
     *
     * @param columns as in {@link Scan}, and so is {@code metadata}
     */
    SourceReader open(List<Integer> columns, List<Field> metadata, Host host);
}
