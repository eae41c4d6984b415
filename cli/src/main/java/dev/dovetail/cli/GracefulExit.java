package dev.dovetail.cli;

import dev.dovetail.api.Job;
import dev.dovetail.api.JobStatus;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * On Ctrl-C or SIGTERM, holds the JVM up until the job has flushed its sinks and its end has been reported.
 *
 * <p>For an endless job that is the normal way to end, so the exit status is 0. A job whose input has an end keeps the
 * signal's status, so that a shell script does not take part of a result for the whole.
 */
final class GracefulExit implements AutoCloseable {
    private final Thread hook = new Thread(this::stopJob, "dovetail-shutdown");
    private final CountDownLatch commandDone = new CountDownLatch(1);
    private volatile @Nullable Job job;
    private volatile int status = Main.INTERNAL_ERROR;

    GracefulExit() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    void guard(Job started) {
        job = started;
    }

    void reported(int exitStatus) {
        status = exitStatus;
    }

    private void stopJob() {
        Job running = job;
        if (running == null) {
            return;
        }
        try {
            try {
                running.stop();
            } catch (RuntimeException e) {
                // The command's own thread sees the same failure, and reports it.
            }
            commandDone.await();
        } catch (InterruptedException e) {
            return;
        }
        if (running.status().state() != JobStatus.State.CUT_SHORT) {
            Runtime.getRuntime().halt(status);
        }
    }

    @Override
    public void close() {
        commandDone.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and decides how the process ends.
        }
    }
}
