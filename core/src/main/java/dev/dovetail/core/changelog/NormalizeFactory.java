package dev.dovetail.core.changelog;

import static dev.dovetail.core.row.ChangeKind.DELETE;
import static dev.dovetail.core.row.ChangeKind.INSERT;
import static dev.dovetail.core.row.ChangeKind.UPDATE_AFTER;
import static dev.dovetail.core.row.ChangeKind.UPDATE_BEFORE;

import dev.dovetail.core.expr.ExprContext;
import dev.dovetail.core.operator.KeyedOperator;
import dev.dovetail.core.operator.KeyedRows;
import dev.dovetail.core.operator.SingleInputFactory;
import dev.dovetail.core.operator.SingleInputOperator;
import dev.dovetail.core.plan.Normalize;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.Key;
import dev.dovetail.core.row.KeyedBatch;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.state.RowStore;
import dev.dovetail.core.state.StateBackend;
import dev.dovetail.core.state.StateTable;
import dev.dovetail.core.state.StateTables;

/** Runs {@link Normalize}. */
public final class NormalizeFactory extends SingleInputFactory {
    private final StateTable table;

    public NormalizeFactory(Normalize node, StateTables tables, ExprContext context) {
        super(node.input().type(), node.key(), node.state(), tables, context);
        table = declareOneRow("latest", node.type());
    }

    @Override
    public KeyedOperator newOperator(StateBackend state, int keyGroup) {
        return new Operator(state, keyGroup, table);
    }

    private static final class Operator extends SingleInputOperator {
        private final KeyedRows latest;

        /** The key of a {@code -U}, a view of the batch. It is a delete unless the next change is its key's new row. */
        private final Key halfUpdated = new Key();

        Operator(StateBackend state, int keyGroup, StateTable table) {
            super(state, keyGroup);
            latest = open(table);
        }

        @Override
        protected void apply(KeyedBatch batch, ChangeConsumer out) {
            latest.prefetch(batch, RowStore.Access.KEYS);
            boolean inUpdate = false;
            for (batch.rewind(); batch.next(); ) {
                if (inUpdate && !(batch.kind().isAdd() && halfUpdated.equals(batch.key()))) {
                    delete(halfUpdated, out);
                }
                inUpdate = batch.kind() == UPDATE_BEFORE;
                if (inUpdate) {
                    halfUpdated.wrap(batch.key());
                } else if (batch.kind() == DELETE) {
                    delete(batch.key(), out);
                } else {
                    put(batch.key(), batch.row(), out);
                }
            }
            if (inUpdate) {
                delete(halfUpdated, out);
            }
        }

        private void put(Key key, Slice row, ChangeConsumer out) {
            Slice old = latest.first(key);
            if (old == null) {
                out.accept(INSERT, row);
            } else if (latest.expires() || !old.sameBytes(row)) {
                // Under a TTL even an unchanged row is sent on, as in Flink, to keep it alive further down.
                out.accept(UPDATE_BEFORE, old);
                out.accept(UPDATE_AFTER, row);
            } else {
                return;
            }
            latest.replace(key, row);
        }

        private void delete(Key key, ChangeConsumer out) {
            Slice old = latest.first(key);
            if (old == null) {
                countUnknownRetraction();
            } else {
                out.accept(DELETE, old);
                latest.removeFirst(key);
            }
        }
    }
}
