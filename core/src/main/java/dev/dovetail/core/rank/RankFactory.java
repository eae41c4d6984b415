package dev.dovetail.core.rank;

import dev.dovetail.core.expr.ExprContext;
import dev.dovetail.core.operator.KeyedOperator;
import dev.dovetail.core.operator.SingleInputFactory;
import dev.dovetail.core.plan.Rank;
import dev.dovetail.core.state.StateBackend;
import dev.dovetail.core.state.StateTable;
import dev.dovetail.core.state.StateTables;
import org.jspecify.annotations.Nullable;

/** Runs {@link Rank}. Rows beyond the last rank are kept only if a retraction could move them up. */
public final class RankFactory extends SingleInputFactory {
    private final Rank node;
    private final StateTable leaders;
    private final @Nullable StateTable others;

    public RankFactory(Rank node, StateTables tables, ExprContext context) {
        super(node.input().type(), node.partition(), node.state(), tables, context);
        this.node = node;
        leaders = declareOneRow("top", Partition.storedType(node.input().type()));
        others = node.input().insertOnly()
                ? null
                : declareMultiset("others", node.input().type(), true);
    }

    @Override
    public KeyedOperator newOperator(StateBackend state, int keyGroup) {
        return new RankOperator(state, keyGroup, node, leaders, others);
    }
}
