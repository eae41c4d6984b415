package dev.dovetail.runtime;

import dev.dovetail.core.connector.Host;
import dev.dovetail.core.connector.Plugins;
import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.connector.TableSource;
import dev.dovetail.core.option.JobOptions;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.ConstantRows;
import dev.dovetail.core.plan.Insert;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanNode;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SinkTarget;
import dev.dovetail.core.plan.Table;
import dev.dovetail.core.state.StateBackend;
import dev.dovetail.core.state.memory.MemoryBackend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a plan. One thread calls {@link #run}; any may call the rest. */
public final class Execution {
    /** The longest pause between steps, and so how late rows may expire when there is no input. */
    private static final Duration TICK = Duration.ofMillis(100);

    private static final long LARGEST_SPILL_THRESHOLD = 128 << 20;

    private final Host host;
    private final Resources resources;
    private final Doorbell doorbell = new Doorbell();
    private final Queue<CompletableFuture<Boolean>> syncRequests = new ConcurrentLinkedQueue<>();
    private final StepSizer sizer = new StepSizer();
    private final ChunkPicker picker;
    private final Dataflow dataflow;
    private final SinkPump pump;
    private final boolean bounded;
    private volatile boolean stopping;
    private volatile boolean over;
    private volatile Metrics metrics;
    private long lastMetricsNanos = System.nanoTime();
    private long now;

    /** Let go when the heap runs out, to leave room for saying so. */
    @SuppressWarnings("UnusedVariable")
    private byte @Nullable [] reserve = new byte[2 << 20];

    /** Opens the plan's sources and sinks. {@link #run} must follow, since it closes them. */
    public static Execution open(Plan plan, Plugins plugins, Host host) {
        Resources resources = new Resources();
        try {
            return new Execution(plan, plugins, host, resources);
        } catch (RuntimeException | Error e) {
            try (resources) {
                throw e;
            }
        }
    }

    private Execution(Plan plan, Plugins plugins, Host host, Resources resources) {
        this.host = host;
        this.resources = resources;
        Options settings = plan.settings().resolve(host.environment());
        PlanGraph graph = new PlanGraph(plan);

        List<SourceFeed> feeds = new ArrayList<>();
        boolean allBounded = true;
        for (PlanNode node : graph.nodes()) {
            if (node instanceof Scan scan) {
                TableSource source = plugins.source(resolved(scan.table()));
                allBounded &= source.bounded();
                feeds.add(resources.add(
                        new SourceFeed(node, source.open(scan.columns(), scan.metadata(), host), doorbell)));
            } else if (node instanceof ConstantRows values) {
                feeds.add(resources.add(new SourceFeed(node, new ConstantReader(values, host.notices()), doorbell)));
            }
        }
        bounded = allBounded;
        picker = new ChunkPicker(feeds, () -> stopping);

        List<Sink> sinks = new ArrayList<>();
        for (Insert insert : plan.inserts()) {
            SinkTarget target = insert.target();
            SinkWriter writer =
                    resources.add(plugins.sink(resolved(target.table())).open(target.metadata(), host));
            sinks.add(new Sink(insert, writer, new Inbox<>()));
        }
        pump = resources.add(new SinkPump(sinks, stepMemories(settings), doorbell));

        long threads = settings.get(
                JobOptions.THREADS.withDefault((long) Runtime.getRuntime().availableProcessors()));
        StateBackend state = resources.add(new MemoryBackend());
        dataflow = resources.add(new Dataflow(graph, feeds, sinks, state, (int) threads, host.notices()));
        metrics = dataflow.metrics();
    }

    private Table resolved(Table table) {
        return table.withOptions(table.options().resolve(host.environment()));
    }

    private static Supplier<StepMemory> stepMemories(Options settings) {
        long shareOfHeap = Math.min(Runtime.getRuntime().maxMemory() / 16, LARGEST_SPILL_THRESHOLD);
        long threshold = settings.get(JobOptions.SPILL_THRESHOLD.withDefault(shareOfHeap));
        Path folder = Path.of(settings.get(JobOptions.SPILL_DIR.withDefault(System.getProperty("java.io.tmpdir"))));
        return () -> new StepMemory(threshold, folder);
    }

    /**
     * Runs until the input ends or {@link #stop} is called, finishes the sinks, and closes everything.
     *
     * @return whether the input ended
     */
    public boolean run() throws InterruptedException {
        try (resources) {
            try {
                boolean ended = false;
                while (!ended && !stopping) {
                    int requests = syncRequests.size();
                    ended = step(requests == 0);
                    betweenSteps(requests);
                }
                metrics = dataflow.metrics();
                pump.finish();
                return ended;
            } catch (OutOfMemoryError e) {
                reserve = null;
                metrics = dataflow.metrics();
                throw MemoryGuard.explain(metrics).causedBy(e);
            }
        } finally {
            over = true;
            syncRequests.forEach(request -> request.complete(false));
        }
    }

    private boolean step(boolean mayIdle) throws InterruptedException {
        StepMemory memory = pump.nextMemory();
        List<ChunkPicker.Picked> chunks = picker.pick(sizer.cap());
        long inputBytes =
                chunks.stream().mapToLong(picked -> picked.chunk().bytes()).sum();
        now = Math.max(now, host.clock().millis());
        boolean ended = dataflow.step(chunks, inputBytes, now, memory);
        sizer.observe(inputBytes, memory.produced());
        pump.submit(memory);
        if (mayIdle && chunks.isEmpty() && !ended) {
            doorbell.await(TICK);
        }
        return ended;
    }

    private void betweenSteps(int requests) throws InterruptedException {
        if (requests > 0 || System.nanoTime() - lastMetricsNanos >= TICK.toNanos()) {
            lastMetricsNanos = System.nanoTime();
            metrics = dataflow.metrics();
            MemoryGuard.check(metrics);
        }
        if (requests > 0) {
            pump.drain();
            for (int i = 0; i < requests; i++) {
                syncRequests.remove().complete(true);
            }
        }
    }

    /**
     * Completes with true once a further step has run, the sinks have been given its output, and the metrics show it;
     * or with false if the run ends first.
     */
    public CompletableFuture<Boolean> sync() {
        CompletableFuture<Boolean> request = new CompletableFuture<>();
        syncRequests.add(request);
        doorbell.ring();
        if (over) {
            request.complete(false);
        }
        return request;
    }

    /** Asks {@link #run} to end after the step that is under way. */
    public void stop() {
        stopping = true;
        doorbell.ring();
    }

    /** Whether all its sources come to an end. */
    public boolean bounded() {
        return bounded;
    }

    /** At most a tick old while the job runs, and final after it. */
    public Metrics metrics() {
        return metrics;
    }
}
