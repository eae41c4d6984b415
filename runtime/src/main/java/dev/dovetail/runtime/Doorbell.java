package dev.dovetail.runtime;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** Wakes the step loop when there is something to do. A ring is kept until it is heard. */
final class Doorbell {
    private final BlockingQueue<Boolean> rings = new ArrayBlockingQueue<>(1);

    void ring() {
        rings.offer(true);
    }

    void await(Duration timeout) throws InterruptedException {
        rings.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }
}
