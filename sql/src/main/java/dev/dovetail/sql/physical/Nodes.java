package dev.dovetail.sql.physical;

import dev.dovetail.core.plan.Calc;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinInput;
import dev.dovetail.core.plan.PlanNode;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Side;
import dev.dovetail.core.plan.Union;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks and rebuilds plans. */
public final class Nodes {
    private Nodes() {}

    public static List<Scan> scans(PlanNode node) {
        return node instanceof Scan scan
                ? List.of(scan)
                : node.inputs().stream().flatMap(input -> scans(input).stream()).toList();
    }

    /** Applies a change to every node, inputs first. The change keeps the fields of a row where they are. */
    static PlanNode bottomUp(PlanNode node, UnaryOperator<PlanNode> change) {
        List<PlanNode> inputs = new ArrayList<>();
        for (PlanNode input : node.inputs()) {
            inputs.add(bottomUp(input, change));
        }
        if (node instanceof Calc calc) {
            return change.apply(new Calc(inputs.get(0), calc.filter(), calc.projections(), calc.names()));
        }
        if (node instanceof Join join) {
            return change.apply(rebuilt(join, inputs, join.parent()));
        }
        return change.apply(node instanceof Union union ? new Union(inputs, union.type()) : node);
    }

    static Join rebuilt(Join join, List<PlanNode> inputs, @Nullable Side parent) {
        return new Join(
                join.joinType(),
                reading(join.left(), inputs.get(0)),
                reading(join.right(), inputs.get(1)),
                join.nullSafe(),
                join.condition(),
                parent,
                join.refreshOnAccess(),
                join.position());
    }

    private static JoinInput reading(JoinInput input, PlanNode node) {
        return new JoinInput(node, input.name(), input.keys(), input.ttlMillis());
    }
}
