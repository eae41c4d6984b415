package dev.dovetail.runtime;

import dev.dovetail.core.operator.Counters;
import dev.dovetail.core.plan.StatefulNode;
import java.util.List;

/** What a job had done at the end of some step. */
public record Metrics(long rowsRead, long rowsWritten, List<OperatorMetrics> operators) {
    public record OperatorMetrics(StatefulNode node, List<InputMetrics> inputs) {
        public long heapBytes() {
            return inputs.stream().mapToLong(InputMetrics::heapBytes).sum();
        }
    }

    public record InputMetrics(Counters counters, long heapBytes) {}
}
