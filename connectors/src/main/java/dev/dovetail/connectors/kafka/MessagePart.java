package dev.dovetail.connectors.kafka;

import dev.dovetail.core.format.FormatFactory;
import dev.dovetail.core.format.ReadFormat;
import dev.dovetail.core.format.ReadRequest;
import dev.dovetail.core.format.WriteFormat;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.type.DataType;
import java.util.List;

/**
 * The key or the value of a table's messages.
 *
 * @param columns for each field of the type, its index among the table's columns
 * @param type the ROW that the format sees
 */
record MessagePart(String table, FormatFactory format, Options formatOptions, List<Integer> columns, DataType type) {
    /** Prepares to decode those of these columns that the part holds, in the order of {@link #held}. */
    ReadFormat reading(List<Integer> wanted) {
        return format.reading(new ReadRequest(
                table,
                type,
                held(wanted).stream().map(columns::indexOf).toList(),
                List.of(),
                List.of(),
                formatOptions));
    }

    List<Integer> held(List<Integer> wanted) {
        return columns.stream().filter(wanted::contains).toList();
    }

    WriteFormat writing() {
        return format.writing(table, type, formatOptions);
    }
}
