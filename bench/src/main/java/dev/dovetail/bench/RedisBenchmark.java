package dev.dovetail.bench;

import dev.dovetail.api.Dovetail;
import dev.dovetail.api.Input;
import dev.dovetail.api.Job;
import dev.dovetail.testkit.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Joins orders to items with the Redis store, and with the loop that teams write by hand, which waits for each command.
 * Both run warm, against one redis-server on loopback, and must give the same rows and leave the same keys.
 *
 * <p>Both get the same events one by one, and items come up to a quarter of the stream before or after their order.
 * Dovetail's time includes planning and connecting. An argument sets the number of orders.
 */
final class RedisBenchmark {
    private static final int ORDERS = 30_000;
    private static final int ITEMS_PER_ORDER = 4;
    private static final int WARM_UP_RUNS = 4;
    private static final long TTL_SECONDS = 3600;
    private static final double TARGET = 5;

    private static final String SQL = """
            SET 'state.backend.type' = 'redis';
            SET 'dovetail.state.redis.url' = '${URL}';
            SET 'table.exec.state.ttl' = '1 h';
            CREATE TABLE order_info (order_id BIGINT, receiver STRING, PRIMARY KEY (order_id) NOT ENFORCED)
              WITH ('connector' = 'application');
            CREATE TABLE order_product (
              order_id BIGINT, product_id BIGINT, brand STRING, PRIMARY KEY (order_id, product_id) NOT ENFORCED)
              WITH ('connector' = 'application');
            CREATE TABLE wide (order_id BIGINT, receiver STRING, product_id BIGINT, brand STRING)
              WITH ('connector' = 'application');
            INSERT INTO wide SELECT o.order_id, o.receiver, p.product_id, p.brand
              FROM order_info o JOIN order_product p ON o.order_id = p.order_id;
            """;

    /** An order, whose product is 0, or an item. Its text is the receiver or the brand. */
    private record Event(double time, long order, long product, String text) {
        boolean isOrder() {
            return product == 0;
        }
    }

    private record Outcome(double seconds, List<String> rows, List<String> keys) {}

    @FunctionalInterface
    private interface Contender {
        void join(Consumer<List<?>> output) throws InterruptedException;
    }

    private RedisBenchmark() {}

    public static void main(String[] args) throws InterruptedException {
        List<Event> events = events(args.length > 0 ? Integer.parseInt(args[0]) : ORDERS);
        Outcome loop;
        Outcome store;
        try (RedisServer server = RedisServer.start();
                RedisClient client = RedisClient.create(server.url())) {
            RedisCommands<String, String> redis = client.connect().sync();
            Contender dovetail = output -> dovetail(server.url(), events, output);
            for (int run = 0; run < WARM_UP_RUNS; run++) {
                measure(redis, dovetail);
            }
            measure(redis, output -> plainLoop(redis, events.subList(0, events.size() / 10), output));
            loop = measure(redis, output -> plainLoop(redis, events, output));
            store = measure(redis, dovetail);
        }
        if (loop.rows().isEmpty()
                || !loop.rows().equals(store.rows())
                || !loop.keys().equals(store.keys())) {
            throw new IllegalStateException("the two joins disagree");
        }
        double ratio = loop.seconds() / store.seconds();
        System.out.printf(
                "%,d events gave the same %,d rows%n",
                events.size(), loop.rows().size());
        System.out.printf("plain loop   %6.2f s  %,9.0f events/s%n", loop.seconds(), events.size() / loop.seconds());
        System.out.printf("Redis store  %6.2f s  %,9.0f events/s%n", store.seconds(), events.size() / store.seconds());
        System.out.printf("the store is %.1f times as fast; the target is %.0f%n", ratio, TARGET);
        System.exit(ratio >= TARGET ? 0 : 1);
    }

    private static List<Event> events(int orders) {
        Random random = new Random(1);
        List<Event> events = new ArrayList<>();
        for (long order = 1; order <= orders; order++) {
            // One order in twenty never comes, so its items wait for good.
            if (random.nextInt(20) > 0) {
                events.add(new Event((double) order, order, 0, "receiver " + random.nextInt(100_000)));
            }
            for (long product = random.nextInt(2 * ITEMS_PER_ORDER + 1); product > 0; product--) {
                double time = order + (random.nextDouble() - 0.5) * orders / 2;
                events.add(new Event(time, order, product, "brand " + random.nextInt(1000)));
            }
        }
        events.sort(Comparator.comparingDouble(Event::time));
        return events;
    }

    private static Outcome measure(RedisCommands<String, String> redis, Contender contender)
            throws InterruptedException {
        redis.flushall();
        List<List<?>> rows = new ArrayList<>();
        long started = System.nanoTime();
        contender.join(rows::add);
        double seconds = (System.nanoTime() - started) / 1e9;
        return new Outcome(
                seconds,
                rows.stream().map(Object::toString).sorted().toList(),
                redis.keys("order_*").stream().sorted().toList());
    }

    private static void dovetail(String url, List<Event> events, Consumer<List<?>> output) throws InterruptedException {
        try (Job job = Dovetail.script(SQL)
                .environment(Map.of("URL", url))
                .onChange("wide", change -> output.accept(change.values()))
                .start()) {
            Input orders = job.input("order_info");
            Input items = job.input("order_product");
            for (Event event : events) {
                if (event.isOrder()) {
                    orders.insert(event.order(), event.text());
                } else {
                    items.insert(event.order(), event.product(), event.text());
                }
            }
            job.flush();
        }
    }

    private static void plainLoop(RedisCommands<String, String> redis, List<Event> events, Consumer<List<?>> output) {
        for (Event event : events) {
            String orderKey = "order_info:" + event.order();
            String waitingKey = "order_product:" + event.order();
            if (event.isOrder()) {
                redis.set(orderKey, event.text(), SetArgs.Builder.ex(TTL_SECONDS));
                List<String> done = new ArrayList<>();
                for (String product : redis.smembers(waitingKey)) {
                    String itemKey = waitingKey + ":" + product;
                    output.accept(List.of(event.order(), event.text(), product, redis.get(itemKey)));
                    done.add(itemKey);
                }
                if (!done.isEmpty()) {
                    done.add(waitingKey);
                    redis.del(done.toArray(String[]::new));
                }
                continue;
            }
            String receiver = redis.get(orderKey);
            if (receiver != null) {
                output.accept(List.of(event.order(), receiver, event.product(), event.text()));
            } else {
                redis.set(waitingKey + ":" + event.product(), event.text(), SetArgs.Builder.ex(TTL_SECONDS));
                redis.sadd(waitingKey, Long.toString(event.product()));
                redis.expire(waitingKey, TTL_SECONDS);
            }
        }
    }
}
