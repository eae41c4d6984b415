package dev.dovetail.runtime;

import dev.dovetail.core.compile.NodeCompiler;
import dev.dovetail.core.operator.Counters;
import dev.dovetail.core.operator.KeyedOperator;
import dev.dovetail.core.operator.KeyedOperatorFactory;
import dev.dovetail.core.plan.Calc;
import dev.dovetail.core.plan.ExpiredRows;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.PlanNode;
import dev.dovetail.core.plan.StatefulNode;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.Key;
import dev.dovetail.core.row.KeyedBatch;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.state.StateBackend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stateful node at run time: an operator for each key group, and the changes that the current step has for them. */
final class Stage {
    /** A key group's changes reach its operator in batches of about this size, however many there are. */
    private static final int BATCH_BYTES = 1 << 20;

    /** Order is restored within a batch, so there a batch holds all that an ordinary step can give. */
    private static final int ORDERED_BATCH_BYTES = 2 * StepSizer.LARGEST_STEP;

    private final StatefulNode node;
    private final boolean restoresOrder;
    private final PlanNode output;
    private final @Nullable PlanNode expiredRows;
    private final KeyedOperatorFactory factory;
    private final List<KeyedOperator> operators = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();

    private static final class Input {
        final Inbox<GroupedBlock> inbox = new Inbox<>();
        final List<SourceFeed> sources;
        List<GroupedBlock> blocks = List.of();
        boolean endsNow;
        boolean ended;

        Input(List<SourceFeed> sources) {
            this.sources = sources;
        }
    }

    Stage(StatefulNode node, PlanGraph graph, NodeCompiler compiler) {
        this.node = node;
        restoresOrder = ArrivalOrder.matters(node);
        if (node instanceof Join join) {
            Calc reader = graph.soleCalcOf(join);
            // A fused Calc runs once for all copies of a pair, which would give them one UUID().
            Calc fused = reader != null && reader.repeatable() ? reader : null;
            output = fused == null ? join : fused;
            expiredRows = graph.nodes().contains(new ExpiredRows(join)) ? new ExpiredRows(join) : null;
            factory = compiler.join(join, fused, expiredRows != null);
        } else {
            output = node;
            expiredRows = null;
            factory = compiler.stateful(node);
        }
    }

    /** Makes its operators. The counters are those of the checkpoint that the job resumes, if any. */
    void open(StateBackend state, List<SourceFeed> feeds, List<Map<String, Long>> savedCounters) {
        for (PlanNode input : node.inputs()) {
            Set<PlanNode> sources = PlanGraph.sourcesOf(input);
            inputs.add(new Input(
                    feeds.stream().filter(feed -> sources.contains(feed.node())).toList()));
        }
        for (int group = 0; group < Key.GROUPS; group++) {
            operators.add(factory.newOperator(state, group));
        }
        // Only sums over all groups are ever shown, so any one may carry the past.
        for (int input = 0; input < savedCounters.size(); input++) {
            operators.get(0).counters(input).addAll(savedCounters.get(input));
        }
    }

    /** Lets go of its state. */
    void close() {
        operators.clear();
    }

    StatefulNode node() {
        return node;
    }

    /** The node of its expired rows, if the plan reads them. */
    @Nullable
    PlanNode expiredRows() {
        return expiredRows;
    }

    List<Map<String, Long>> savedCounters() {
        return IntStream.range(0, inputs.size())
                .mapToObj(input -> inputMetrics(input).counters().byName())
                .toList();
    }

    /** The node whose rows it emits: its own, or a Calc over it whose work its operators do too. */
    PlanNode output() {
        return output;
    }

    ShuffleOutlet newOutlet(Worker worker, int input) {
        return new ShuffleOutlet(worker, factory.newKeyExtractor(input), inputs.get(input).inbox);
    }

    /**
     * Takes what earlier stages have sent in this step.
     *
     * @return the key groups that have work to do
     */
    int[] begin(long now, Set<SourceFeed> drained) {
        for (Input input : inputs) {
            input.blocks = input.inbox.takeAll();
            input.endsNow = !input.ended && drained.containsAll(input.sources);
            input.ended |= input.endsNow;
        }
        int[] groups = new int[Key.GROUPS];
        int count = 0;
        for (int group = 0; group < Key.GROUPS; group++) {
            if (hasInput(group) || operators.get(group).nextDeadline() <= now) {
                groups[count++] = group;
            }
        }
        return Arrays.copyOf(groups, count);
    }

    private boolean hasInput(int group) {
        for (Input input : inputs) {
            if (input.endsNow) {
                return true;
            }
            for (GroupedBlock block : input.blocks) {
                if (block.has(group)) {
                    return true;
                }
            }
        }
        return false;
    }

    long inputBytes() {
        long bytes = 0;
        for (Input input : inputs) {
            for (GroupedBlock block : input.blocks) {
                bytes += block.length();
            }
        }
        return bytes;
    }

    /** Runs one key group's part of the step, gathering its changes in the buffer. */
    void run(int group, long now, ByteWriter buffer, KeyedBatch cursor, ChangeConsumer out, ChangeConsumer expired) {
        KeyedOperator operator = operators.get(group);
        int batchBytes = restoresOrder ? ORDERED_BATCH_BYTES : BATCH_BYTES;
        operator.advanceTo(now, expired);
        for (int index : factory.inputOrder()) {
            Input input = inputs.get(index);
            for (int next = 0; next < input.blocks.size(); ) {
                buffer.clear();
                while (next < input.blocks.size() && buffer.size() < batchBytes) {
                    input.blocks.get(next++).copyTo(group, buffer);
                }
                if (buffer.size() > 0) {
                    if (restoresOrder) {
                        ArrivalOrder.restore(buffer);
                    }
                    operator.process(index, cursor.wrap(buffer.view(new Slice())), out);
                }
            }
            if (input.endsNow) {
                operator.endInput(index);
            }
        }
        operator.endStep(out);
    }

    Metrics.OperatorMetrics metrics() {
        return new Metrics.OperatorMetrics(
                node,
                IntStream.range(0, inputs.size()).mapToObj(this::inputMetrics).toList());
    }

    private Metrics.InputMetrics inputMetrics(int input) {
        Counters counters = new Counters();
        long heapBytes = 0;
        for (KeyedOperator operator : operators) {
            counters.addAll(operator.counters(input));
            heapBytes += operator.heapBytes(input);
        }
        return new Metrics.InputMetrics(counters, heapBytes);
    }
}
