package dev.dovetail.connectors.kafka;

import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.error.Notices;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.format.Encoder;
import dev.dovetail.core.row.Slice;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Sends a table's messages. While the cluster is away they wait in the producer's buffer, and then the job waits. */
final class KafkaWriter implements SinkWriter {
    private static final Duration FINISH_PATIENCE = Duration.ofSeconds(30);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(1);

    private final KafkaTable table;
    private final MessageFrames frames;
    private final Failures failures;
    private final Outage outage;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Callback onAnswer = this::answered;
    private final AtomicLong stored = new AtomicLong();
    private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();
    private long sent;
    private long lastCheckNanos = System.nanoTime();
    private boolean wasWaiting;

    /** The thread that calls the producer, by which {@link #answered} knows a refusal from a late failure. */
    private volatile @Nullable Thread sendingThread;

    /** Why the producer did not take the last record: its buffer is full, or it does not know the topic's partitions. */
    private @Nullable TimeoutException refusal;

    private KafkaWriter(KafkaTable table, MessageFrames frames, Notices notices) {
        this.table = table;
        this.frames = frames;
        failures = new Failures(table);
        outage = new Outage(table, Duration.ZERO, notices);
        producer = Clients.producer(table);
    }

    static SinkWriter open(KafkaTable table, MessageFrames frames, Notices notices) {
        KafkaWriter writer = new KafkaWriter(table, frames, notices);
        try {
            if (table.topics().names().isEmpty()) {
                // A producer can only ask about a topic by name, which might create it.
                writer.awaitCluster();
            }
            table.topics().names().forEach(writer::awaitTopic);
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e instanceof KafkaException ? writer.failures.explain(e) : e;
        }
    }

    private void awaitCluster() {
        var consumer = Clients.consumer(table);
        try {
            consumer.listTopics(table.patience(Clients.START_PATIENCE));
        } catch (TimeoutException e) {
            throw failures.unreachable();
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Asking about a missing topic makes the broker create it, if it is set to. */
    private void awaitTopic(String topic) {
        long began = System.nanoTime();
        while (true) {
            try {
                producer.partitionsFor(topic);
                return;
            } catch (TimeoutException e) {
                if (outOfPatience(began)) {
                    throw isMissingTopic(e) ? missingTopic(topic) : failures.unreachable();
                }
            }
        }
    }

    private boolean outOfPatience(long beganNanos) {
        return System.nanoTime() - beganNanos
                >= table.patience(Clients.START_PATIENCE).toNanos();
    }

    private static boolean isMissingTopic(TimeoutException timeout) {
        return timeout.getCause() instanceof UnknownTopicOrPartitionException;
    }

    private UserException missingTopic(String topic) {
        return failures.missingTopic(topic, "create it first, since the broker does not create topics on demand");
    }

    @Override
    public Encoder newEncoder() {
        return frames.newEncoder();
    }

    @Override
    public void write(Slice records) {
        sendingThread = Thread.currentThread();
        try {
            frames.read(records, this::send);
        } catch (KafkaException e) {
            throw failures.explain(e);
        }
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        TimeoutException refused = offer(record);
        long missingSince = refused == null ? 0 : System.nanoTime();
        while (refused != null) {
            if (!isMissingTopic(refused)) {
                missingSince = System.nanoTime();
            } else if (outOfPatience(missingSince)) {
                throw missingTopic(record.topic());
            }
            watchForOutage(true);
            refused = offer(record);
        }
        sent++;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
    private @Nullable TimeoutException offer(ProducerRecord<byte[], byte[]> record) {
        refusal = null;
        producer.send(record, onAnswer);
        checkFailure();
        return refusal;
    }

    private void answered(RecordMetadata where, @Nullable Exception failure) {
        if (failure == null) {
            stored.incrementAndGet();
        } else if (failure instanceof TimeoutException timeout
                && Thread.currentThread().equals(sendingThread)) {
            refusal = timeout;
        } else {
            firstFailure.compareAndSet(null, failure);
        }
    }

    private void checkFailure() {
        Exception failure = firstFailure.get();
        if (failure != null) {
            throw failures.explain(failure);
        }
    }

    private void watchForOutage(boolean waiting) {
        long now = System.nanoTime();
        outage.waited(waiting && wasWaiting ? now - lastCheckNanos : 0, stored.get());
        lastCheckNanos = now;
        wasWaiting = waiting;
    }

    @Override
    public void endStep() {
        checkFailure();
        watchForOutage(stored.get() < sent);
    }

    @Override
    public void finish() {
        checkFailure();
        Duration patience = table.patience(FINISH_PATIENCE);
        long began = System.nanoTime();
        closeWithin(patience);
        long unconfirmed = sent - stored.get();
        if (unconfirmed > 0 && System.nanoTime() - began < patience.toNanos()) {
            checkFailure();
        }
        if (unconfirmed > 0) {
            throw failures.unavailable(
                    KafkaOptions.SERVERS,
                    table.shownCluster() + " did not confirm " + unconfirmed + " of the " + sent + " records of "
                            + table.shown() + " before the job ended, so they may be lost",
                    "check the broker, and run the job again");
        }
    }

    @Override
    public void close() {
        closeWithin(Duration.ZERO);
    }

    /** On a thread of its own, since the producer overstays its time when a broker accepts a connection and says nothing. */
    private void closeWithin(Duration patience) {
        Thread closer = new Thread(() -> producer.close(patience), "dovetail-kafka-close");
        closer.setDaemon(true);
        closer.start();
        try {
            closer.join(patience.plus(CLOSE_PATIENCE).toMillis());
        } catch (InterruptedException e) {
            closer.interrupt();
            Thread.currentThread().interrupt();
        }
    }
}
