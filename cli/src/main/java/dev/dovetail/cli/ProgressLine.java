package dev.dovetail.cli;

import dev.dovetail.api.JobStatus;
import java.time.Duration;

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
        long waiting = status.joins().stream()
                .mapToLong(join -> join.left().waiting() + join.right().waiting())
                .sum();
        return line
                + (status.joins().isEmpty() ? "" : " | " + Figures.count(waiting) + " waiting")
                + (status.heapBytes() == 0 ? "" : " | " + Figures.size(status.heapBytes()) + " of state");
    }
}
