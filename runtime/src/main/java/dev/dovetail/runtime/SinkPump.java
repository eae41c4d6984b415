package dev.dovetail.runtime;

import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a step's output on a thread of its own, while the next step runs. */
final class SinkPump implements AutoCloseable {
    private static final Duration IDLE_TICK = Duration.ofMillis(100);

    /** One being filled, one waiting and one being written. Having no more is what holds a fast job back. */
    private static final int STEPS_IN_FLIGHT = 3;

    private final List<Sink> sinks;
    private final Doorbell doorbell;
    private final List<StepMemory> memories = new ArrayList<>();
    private final BlockingQueue<StepMemory> freeMemories = new LinkedBlockingQueue<>();
    private final BlockingQueue<Runnable> work = new LinkedBlockingQueue<>();
    private final ByteWriter scratch = new ByteWriter();
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private boolean finished;

    SinkPump(List<Sink> sinks, Supplier<StepMemory> newMemory, Doorbell doorbell) {
        this.sinks = sinks;
        this.doorbell = doorbell;
        for (int i = 0; i < STEPS_IN_FLIGHT; i++) {
            memories.add(newMemory.get());
        }
        freeMemories.addAll(memories);
        thread = Threads.start("sinks", this::pump);
    }

    /** Memory for the next step, as soon as the sinks are done with some. */
    StepMemory nextMemory() throws InterruptedException {
        StepMemory memory = null;
        while (memory == null) {
            Threads.rethrow(failure);
            memory = freeMemories.poll(IDLE_TICK.toMillis(), TimeUnit.MILLISECONDS);
        }
        return memory;
    }

    /** Takes what the step has left in the sinks' inboxes, and its memory with it. */
    void submit(StepMemory memory) {
        List<List<Block>> blocks =
                sinks.stream().map(sink -> sink.inbox().takeAll()).toList();
        if (blocks.stream().allMatch(List::isEmpty)) {
            release(memory);
            return;
        }
        work.add(() -> {
            Slice view = new Slice();
            for (int i = 0; i < sinks.size(); i++) {
                SinkWriter writer = sinks.get(i).writer();
                blocks.get(i).forEach(block -> writer.write(block.view(scratch, view)));
            }
            endStep();
            release(memory);
        });
    }

    /** Returns once the sinks have been given everything submitted. */
    void drain() throws InterruptedException {
        runAndWait(() -> {});
    }

    /** Writes what is left, and makes it durable. */
    void finish() throws InterruptedException {
        runAndWait(() -> {
            sinks.forEach(sink -> sink.writer().finish());
            finished = true;
        });
    }

    private void runAndWait(Runnable action) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        work.add(() -> {
            action.run();
            done.countDown();
        });
        while (!done.await(IDLE_TICK.toMillis(), TimeUnit.MILLISECONDS)) {
            Threads.rethrow(failure);
        }
    }

    private void release(StepMemory memory) {
        memory.close();
        freeMemories.add(memory);
    }

    private void endStep() {
        sinks.forEach(sink -> sink.writer().endStep());
    }

    private void pump() {
        try {
            while (!finished) {
                Runnable next = work.poll(IDLE_TICK.toMillis(), TimeUnit.MILLISECONDS);
                if (next == null) {
                    endStep();
                } else {
                    next.run();
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            failure = e;
            doorbell.ring();
        }
    }

    @Override
    public void close() {
        Threads.end(thread);
        memories.forEach(StepMemory::close);
    }
}
