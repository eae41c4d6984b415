package dev.dovetail.runtime;

import dev.dovetail.core.operator.Counters;
import dev.dovetail.core.plan.Join;
import java.util.List;

/** What a job had done at the end of some step. */
public record Metrics(long rowsRead, long rowsWritten, List<JoinMetrics> joins) {
    public static final Metrics NONE = new Metrics(0, 0, List.of());

    public record JoinMetrics(Join join, InputMetrics left, InputMetrics right) {
        public long heapBytes() {
            return left.heapBytes() + right.heapBytes();
        }
    }

    public record InputMetrics(Counters counters, long heapBytes) {}
}
