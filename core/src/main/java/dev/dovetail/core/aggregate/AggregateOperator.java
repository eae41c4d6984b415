package dev.dovetail.core.aggregate;

import dev.dovetail.core.error.Notices;
import dev.dovetail.core.operator.KeyedRows;
import dev.dovetail.core.operator.SingleInputOperator;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.ChangeKind;
import dev.dovetail.core.row.Key;
import dev.dovetail.core.row.KeyedBatch;
import dev.dovetail.core.row.RowBuilder;
import dev.dovetail.core.row.RowLayout;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.state.RowStore;
import dev.dovetail.core.state.StateBackend;
import dev.dovetail.core.state.StateTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Folds a batch into its groups, and then emits each group's change once, however many of its rows the batch held. */
final class AggregateOperator extends SingleInputOperator {
    private final KeyedRows groups;
    private final CallFeed[] calls;
    private final int sizeField;
    private final int accumulatorsField;
    private final boolean repeatsUnchanged;
    private final RowLayout keyLayout;
    private final RowBuilder stored;
    private final RowBuilder output;
    private final ByteWriter saved = new ByteWriter();
    private final Slice view = new Slice();

    private static final class Group {
        final Accumulator[] accumulators;
        final @Nullable Slice storedBefore;
        long size;

        Group(Accumulator[] accumulators, @Nullable Slice storedBefore) {
            this.accumulators = accumulators;
            this.storedBefore = storedBefore;
        }
    }

    AggregateOperator(
            StateBackend state,
            int keyGroup,
            Aggregate node,
            StateTable groupTable,
            List<@Nullable StateTable> valueTables,
            Notices notices) {
        super(state, keyGroup);
        groups = open(groupTable);
        RowLayout input = new RowLayout(node.input().type());
        calls = new CallFeed[node.calls().size()];
        for (int i = 0; i < calls.length; i++) {
            StateTable values = valueTables.get(i);
            calls[i] = new CallFeed(node.calls().get(i), node, input, values == null ? null : open(values), notices);
        }
        sizeField = calls.length;
        accumulatorsField = calls.length + 1;
        // Under a TTL even an unchanged row is sent on, as in Flink, to keep it alive further down.
        repeatsUnchanged = groups.expires() && !node.insertOnly();
        keyLayout = new RowLayout(groupTable.keyType());
        stored = new RowBuilder(new RowLayout(groupTable.rowType()));
        output = new RowBuilder(new RowLayout(node.type()));
    }

    @Override
    protected void apply(KeyedBatch batch, ChangeConsumer out) {
        groups.prefetch(batch, RowStore.Access.KEYS);
        for (CallFeed call : calls) {
            call.prefetch(batch);
        }
        Map<Key, Group> touched = new LinkedHashMap<>();
        for (batch.rewind(); batch.next(); ) {
            Group group = batch.key().lookUp(touched, this::load);
            if (!batch.kind().isAdd() && group.size == 0) {
                countUnknownRetraction();
                continue;
            }
            group.size += batch.kind().isAdd() ? 1 : -1;
            for (int i = 0; i < calls.length; i++) {
                calls[i].apply(batch, group.accumulators[i]);
            }
            if (group.size == 0 && groups.expires()) {
                restart(batch.key().copy(), group);
            }
        }
        touched.forEach((key, group) -> finish(key, group, out));
    }

    /** The retraction of an expired row can empty a group without undoing what was added to it. */
    private void restart(Key key, Group group) {
        for (int i = 0; i < calls.length; i++) {
            calls[i].forgetValues(key);
            group.accumulators[i] = calls[i].newAccumulator(key);
        }
    }

    private Group load(Key key) {
        Accumulator[] accumulators = new Accumulator[calls.length];
        Arrays.setAll(accumulators, i -> calls[i].newAccumulator(key));
        Slice found = groups.first(key);
        if (found == null) {
            return new Group(accumulators, null);
        }
        Slice row = Slice.of(found.toByteArray());
        Group group = new Group(accumulators, row);
        group.size = stored.layout().getLong(row, sizeField);
        Slice bytes = stored.layout().value(row, accumulatorsField, view);
        ByteBuffer buffer =
                ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length()).order(ByteOrder.LITTLE_ENDIAN);
        for (Accumulator accumulator : accumulators) {
            accumulator.load(buffer);
        }
        return group;
    }

    private void finish(Key key, Group group, ChangeConsumer out) {
        Slice before = group.storedBefore;
        if (group.size == 0) {
            if (before != null) {
                groups.removeFirst(key);
                out.accept(ChangeKind.DELETE, outputRow(key, before));
            }
            return;
        }
        Slice after = storedRow(group);
        groups.replace(key, after);
        if (before == null) {
            out.accept(ChangeKind.INSERT, outputRow(key, after));
        } else if (repeatsUnchanged
                || !Slice.of(outputRow(key, before).toByteArray()).sameBytes(outputRow(key, after))) {
            out.accept(ChangeKind.UPDATE_BEFORE, outputRow(key, before));
            out.accept(ChangeKind.UPDATE_AFTER, outputRow(key, after));
        }
    }

    private Slice storedRow(Group group) {
        stored.begin();
        saved.clear();
        for (int i = 0; i < calls.length; i++) {
            group.accumulators[i].finish(stored, i, saved);
        }
        stored.setLong(sizeField, group.size);
        stored.setValue(accumulatorsField, saved.view(view));
        return stored.finish();
    }

    private Slice outputRow(Key key, Slice storedRow) {
        output.begin();
        output.copyFields(0, keyLayout, key.bytes(), keyLayout.fieldCount());
        output.copyFields(keyLayout.fieldCount(), stored.layout(), storedRow, calls.length);
        return output.finish();
    }
}
