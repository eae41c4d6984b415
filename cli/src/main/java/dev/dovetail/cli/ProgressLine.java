package dev.dovetail.cli;

import dev.dovetail.api.JobStatus;
import dev.dovetail.api.JoinStatus;
import java.time.Duration;
import java.util.function.ToLongFunction;

/** One line that says how a job is doing. */
final class ProgressLine {
    private long lastRowsRead;
    private Duration lastElapsed = Duration.ZERO;

    String update(JobStatus status, Duration elapsed) {
        long rate = (status.rowsRead() - lastRowsRead)
                * 1000
                / Math.max(1, elapsed.minus(lastElapsed).toMillis());
        lastRowsRead = status.rowsRead();
        lastElapsed = elapsed;
        String line = Figures.time(elapsed) + " | " + Figures.count(status.rowsRead()) + " read, " + Figures.count(rate)
                + "/s | " + Figures.count(status.rowsWritten()) + " written";
        return status.joins().isEmpty()
                ? line
                : line + " | " + Figures.count(sum(status, JoinStatus.Rows::waiting)) + " waiting | "
                        + Figures.size(sum(status, JoinStatus.Rows::heapBytes));
    }

    private static long sum(JobStatus status, ToLongFunction<JoinStatus.Rows> figure) {
        return status.joins().stream()
                .mapToLong(join -> figure.applyAsLong(join.left()) + figure.applyAsLong(join.right()))
                .sum();
    }
}
