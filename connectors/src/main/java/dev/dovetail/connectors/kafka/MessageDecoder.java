package dev.dovetail.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.core.connector.Chunk;
import dev.dovetail.core.connector.ChunkDecoder;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Notices;
import dev.dovetail.core.format.BadRecordException;
import dev.dovetail.core.format.Decoder;
import dev.dovetail.core.format.Framing;
import dev.dovetail.core.format.ReadFormat;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Bytes;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.ChangeKind;
import dev.dovetail.core.row.Elements;
import dev.dovetail.core.row.RowBuilder;
import dev.dovetail.core.row.RowLayout;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.type.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Makes rows of a record's value, key and metadata. A record without a value, a tombstone, gives none. */
final class MessageDecoder implements ChunkDecoder {
    private final Decoder valueDecoder;
    private final Placement valueFields;

    /** Null when the value holds every column that is wanted. */
    private final @Nullable Decoder keyDecoder;

    private final Placement keyFields;
    private final Metadata[] metadata;
    private final int firstMetadataField;
    private final RowBuilder builder;

    private final Slice bytes = new Slice();
    private final Slice view = new Slice();
    private final ByteWriter scratch = new ByteWriter();

    /** The rows of the current record's key, each after its length. A format may make several of one message. */
    private final ByteWriter keyRows = new ByteWriter();

    private final ChangeConsumer keepKey = (kind, row) -> {
        keyRows.writeInt(row.length());
        keyRows.write(row);
    };

    private MessageDecoder(
            Decoder valueDecoder,
            Placement valueFields,
            @Nullable Decoder keyDecoder,
            Placement keyFields,
            List<Field> metadata,
            RowLayout layout) {
        this.valueDecoder = valueDecoder;
        this.valueFields = valueFields;
        this.keyDecoder = keyDecoder;
        this.keyFields = keyFields;
        this.metadata = metadata.stream().map(Metadata::of).toArray(Metadata[]::new);
        firstMetadataField = layout.fieldCount() - metadata.size();
        builder = new RowBuilder(layout);
    }

    static Supplier<ChunkDecoder> supplier(
            KafkaTable table, List<Integer> columns, List<Field> metadata, Notices notices) {
        List<Integer> fromValue = table.value().held(columns);
        // As in Flink, a column that both parts hold is read from the value.
        List<Integer> rest =
                columns.stream().filter(column -> !fromValue.contains(column)).toList();
        MessagePart key = rest.isEmpty() ? null : table.key();
        ReadFormat valueFormat = table.value().reading(columns);
        ReadFormat keyFormat = key == null ? null : key.reading(rest);
        Placement valueFields = new Placement(table, fromValue, columns);
        Placement keyFields = new Placement(table, key == null ? List.of() : key.held(rest), columns);
        RowLayout layout = table.layout(columns, metadata);
        return () -> new MessageDecoder(
                valueFormat.newDecoder(Framing.MESSAGE, notices),
                valueFields,
                keyFormat == null ? null : keyFormat.newDecoder(Framing.MESSAGE, notices),
                keyFields,
                metadata,
                layout);
    }

    @Override
    public void decode(Chunk chunk, ChangeConsumer out) {
        RecordChunk records = (RecordChunk) chunk;
        Assembler assembler = keyDecoder == null && metadata.length == 0 ? null : new Assembler(records, out);
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records.records()) {
            if (record.value() == null) {
                continue;
            }
            if (assembler != null) {
                assembler.begin(record);
            }
            try {
                valueDecoder.decode(wrap(record.value()), assembler == null ? out : assembler);
            } catch (BadRecordException e) {
                throw e.at(place(records, record));
            }
        }
    }

    private Slice wrap(ByteBuffer buffer) {
        return bytes.wrap(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
    }

    private static String place(RecordChunk chunk, ConsumerRecord<?, ?> record) {
        return OffsetLookup.shown(chunk.partition()) + ", offset " + record.offset();
    }

    /** Joins each row of a value to the record's key and metadata. */
    private final class Assembler implements ChangeConsumer {
        private final RecordChunk chunk;
        private final ChangeConsumer out;
        private final Slice topic;
        private ConsumerRecord<ByteBuffer, ByteBuffer> record;

        Assembler(RecordChunk chunk, ChangeConsumer out) {
            this.chunk = chunk;
            this.out = out;
            topic = Slice.of(chunk.partition().topic().getBytes(UTF_8));
            record = chunk.records().get(0);
        }

        void begin(ConsumerRecord<ByteBuffer, ByteBuffer> next) {
            record = next;
            keyRows.clear();
            if (keyDecoder != null && next.key() != null) {
                try {
                    keyDecoder.decode(wrap(next.key()), keepKey);
                } catch (BadRecordException e) {
                    throw e.at("the key at " + place(chunk, next));
                }
            }
        }

        @Override
        public void accept(ChangeKind kind, Slice value) {
            if (keyRows.size() == 0) {
                if (keyFields.required != null) {
                    throw new BadRecordException(
                            0,
                            "the record has no key, but column " + Messages.quote(keyFields.required) + " is NOT NULL",
                            "let the column be NULL, or give every record a key");
                }
                emit(kind, null, value);
            }
            for (int at = 0; at < keyRows.size(); ) {
                int length = Bytes.getInt(keyRows.array(), at);
                emit(kind, view.wrap(keyRows.array(), at + Integer.BYTES, length), value);
                at += Integer.BYTES + length;
            }
        }

        private void emit(ChangeKind kind, @Nullable Slice key, Slice value) {
            builder.begin();
            if (key != null) {
                keyFields.copy(key, builder);
            }
            valueFields.copy(value, builder);
            for (int i = 0; i < metadata.length; i++) {
                setMetadata(firstMetadataField + i, metadata[i]);
            }
            out.accept(kind, builder.finish());
        }

        private void setMetadata(int field, Metadata column) {
            switch (column) {
                case TOPIC -> builder.setValue(field, topic);
                case PARTITION -> builder.setInt(field, record.partition());
                case OFFSET -> builder.setLong(field, record.offset());
                case LEADER_EPOCH -> {
                    if (record.leaderEpoch().isPresent()) {
                        builder.setInt(field, record.leaderEpoch().get());
                    }
                }
                case TIMESTAMP -> builder.setLong(field, micros(record.timestamp()));
                case TIMESTAMP_TYPE -> {
                    byte[] name = record.timestampType().name.getBytes(UTF_8);
                    builder.setVariable(field, name, 0, name.length);
                }
                case HEADERS -> {
                    List<byte @Nullable []> namesAndValues = new ArrayList<>();
                    for (Header header : record.headers()) {
                        namesAndValues.add(header.key().getBytes(UTF_8));
                        namesAndValues.add(header.value());
                    }
                    scratch.clear();
                    Elements.writeMap(namesAndValues, scratch);
                    builder.setVariable(field, scratch.array(), 0, scratch.size());
                }
            }
        }
    }

    private static long micros(long millis) {
        if (millis > Long.MAX_VALUE / 1000) {
            throw new BadRecordException(
                    0,
                    "the record's timestamp, " + millis + ", is out of range",
                    "its producer must give milliseconds");
        }
        return millis * 1000;
    }

    /** Where the fields that a format decodes go in the scan's row. */
    private static final class Placement {
        private final RowLayout layout;
        private final int[] targets;

        /** A column among them that cannot be NULL, if there is one. */
        private final @Nullable String required;

        Placement(KafkaTable table, List<Integer> decoded, List<Integer> scanned) {
            layout = table.layout(decoded, List.of());
            targets = decoded.stream().mapToInt(scanned::indexOf).toArray();
            required = layout.type().fields().stream()
                    .filter(field -> !field.type().nullable())
                    .map(Field::name)
                    .findFirst()
                    .orElse(null);
        }

        void copy(Slice row, RowBuilder builder) {
            for (int field = 0; field < targets.length; field++) {
                builder.copyField(targets[field], layout, row, field);
            }
        }
    }
}
