package dev.dovetail.core.plan;

import dev.dovetail.core.error.Position;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.type.DataType;
import java.util.List;

/**
 * A table as its connector sees it.
 *
 * @param columns a ROW of the physical columns; computed and metadata columns are the planner's business
 * @param primaryKey column names, or none
 * @param partitionKeys the columns of {@code PARTITIONED BY}, or none
 */
public record Table(
        String name, DataType columns, List<String> primaryKey, List<String> partitionKeys, Options options) {
    public Table {
        primaryKey = List.copyOf(primaryKey);
        partitionKeys = List.copyOf(partitionKeys);
    }

    public Position position() {
        return options.position();
    }

    public Table withOptions(Options otherOptions) {
        return new Table(name, columns, primaryKey, partitionKeys, otherOptions);
    }
}
