package dev.dovetail.connectors.kafka;

import dev.dovetail.core.format.FormatFactory;
import dev.dovetail.core.format.ReadFormat;
import dev.dovetail.core.format.ReadRequest;
import dev.dovetail.core.format.WriteFormat;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.Table;
import dev.dovetail.core.type.DataType;
import java.util.List;

/**
 * The key or the value of a table's messages.
 *
 * @param columns for each field of the type, its index among the table's columns
 * @param type the ROW that the format sees
 */
record MessagePart(Table table, FormatFactory format, Options formatOptions, List<Integer> columns, DataType type) {
    /** Prepares to decode those of these columns that the part holds, in the order of {@link #held}, then the metadata. */
    ReadFormat reading(List<Integer> wanted, List<String> metadata) {
        List<Integer> fields = held(wanted).stream().map(columns::indexOf).toList();
        return format.reading(new ReadRequest(table.name(), type, fields, metadata, table.primaryKey(), formatOptions));
    }

    List<Integer> held(List<Integer> wanted) {
        return columns.stream().filter(wanted::contains).toList();
    }

    WriteFormat writing() {
        return format.writing(table.name(), type, formatOptions);
    }
}
