package dev.dovetail.connectors.kafka;

import dev.dovetail.core.connector.Chunk;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One or more records that follow each other in a partition. */
record RecordChunk(
        TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, int bytes, double progress)
        implements Chunk {
    long nextOffset() {
        return records.get(records.size() - 1).offset() + 1;
    }
}
