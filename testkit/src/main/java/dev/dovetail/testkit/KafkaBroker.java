package dev.dovetail.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A real one-node Kafka cluster in a JVM of its own, which dies with this one. It creates no topic unasked. */
public final class KafkaBroker implements AutoCloseable {
    /** The SASL/PLAIN account of {@link #securedAddress}. */
    public static final String USER = "dovetail";

    public static final String PASSWORD = "mortise-and-tenon";

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration RETRY = Duration.ofMillis(20);
    private static @Nullable KafkaBroker shared;

    private final int port;
    private final int securedPort = Loopback.freePort();
    private final BrokerProcess process;
    private final Admin admin;

    private KafkaBroker(int port, Map<String, String> settings) throws IOException {
        this.port = Loopback.claim(port);
        process = new BrokerProcess(this.port, securedPort, settings);
        admin = Admin.create(clientSettings(Map.of("reconnect.backoff.max.ms", "100")));
    }

    /** One broker for all the tests in this JVM. They must use topics of their own, and not stop or close it. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = start(Map.of());
        }
        return shared;
    }

    /** Starts a broker on a free port, with these settings over the usual ones, and waits until it answers. */
    public static KafkaBroker start(Map<String, String> settings) {
        return start(0, settings);
    }

    static KafkaBroker start(int port, Map<String, String> settings) {
        try {
            KafkaBroker broker = new KafkaBroker(port, settings);
            Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
            broker.restart();
            return broker;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value for {@code bootstrap.servers}. */
    public String address() {
        return Loopback.address(port);
    }

    /** The same broker behind SASL_PLAINTEXT. */
    public String securedAddress() {
        return Loopback.address(securedPort);
    }

    /** Shuts the broker down and keeps its data. */
    public void stop() {
        process.stop();
    }

    /** Starts the broker on the same ports and data, after stopping it if it runs. */
    public void restart() {
        if (process.isAlive()) {
            stop();
        }
        try {
            process.launch();
            DescribeClusterOptions briefly = new DescribeClusterOptions().timeoutMs(1000);
            retry(() -> admin.describeCluster(briefly).nodes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the broker's process ends. */
    void awaitExit() {
        process.awaitExit();
    }

    /** For what the helpers here do not cover. The broker closes it. */
    public Admin admin() {
        return admin;
    }

    public void createTopic(String topic, int partitions) {
        createTopic(topic, partitions, Map.of());
    }

    public void createTopic(String topic, int partitions, Map<String, String> settings) {
        result(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all());
        awaitLeaders(topic, partitions);
    }

    /** Raises the number of a topic's partitions to this total. */
    public void addPartitions(String topic, int total) {
        result(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(total)))
                .all());
        awaitLeaders(topic, total);
    }

    private void awaitLeaders(String topic, int partitions) {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
        }
        retry(() -> admin.listOffsets(ends).all());
    }

    /** Writes values without keys to the topic's first partition, and waits until they are stored. */
    public void produce(String topic, String... values) {
        produce(Stream.of(values)
                .map(value -> new ProducerRecord<String, String>(topic, 0, null, value))
                .toList());
    }

    /** Writes the records, and waits until they are stored. */
    public void produce(List<ProducerRecord<String, String>> records) {
        try (KafkaProducer<String, String> producer = newProducer(Map.of())) {
            List<Future<RecordMetadata>> sent =
                    records.stream().map(producer::send).toList();
            sent.forEach(KafkaBroker::result);
        }
    }

    /** A producer for the caller to close. */
    public KafkaProducer<String, String> newProducer(Map<String, String> settings) {
        return new KafkaProducer<>(clientSettings(settings), new StringSerializer(), new StringSerializer());
    }

    /** The committed records that the topic holds now, in order within each partition. */
    public List<ConsumerRecord<String, String>> consume(String topic) {
        return consume(topic, "read_committed");
    }

    private List<ConsumerRecord<String, String>> consume(String topic, String isolation) {
        Map<String, Object> settings = clientSettings(
                Map.of("isolation.level", isolation, "allow.auto.create.topics", "false", "fetch.max.wait.ms", "10"));
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            if (partitions.isEmpty()) {
                throw new IllegalArgumentException("there is no topic " + topic);
            }
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            consumer.endOffsets(partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    checkAlive(deadline);
                    consumer.poll(RETRY).forEach(records::add);
                }
            });
            return records;
        }
    }

    /** The values of {@link #consume}. */
    public List<String> values(String topic) {
        return consume(topic).stream().map(ConsumerRecord::value).toList();
    }

    /** As {@link #values}, with those of open and aborted transactions too. */
    public List<String> valuesEvenIfUncommitted(String topic) {
        return consume(topic, "read_uncommitted").stream()
                .map(ConsumerRecord::value)
                .toList();
    }

    private Map<String, Object> clientSettings(Map<String, String> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", address());
        return settings;
    }

    private void retry(Supplier<Future<?>> request) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                result(request.get());
                return;
            } catch (RetriableException e) {
                checkAlive(deadline);
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }

    private void checkAlive(long deadline) {
        if (!process.isAlive() || System.nanoTime() - deadline > 0) {
            try {
                throw new IllegalStateException("the broker does not answer. Its log:\n" + process.log());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void result(Future<?> future) {
        try {
            future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Kills the broker and deletes its data. */
    @Override
    public void close() {
        admin.close(Duration.ZERO);
        try {
            process.discard();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
