package dev.dovetail.sql.physical;

import dev.dovetail.core.plan.Calc;
import dev.dovetail.core.plan.ExpiredRows;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.plan.Insert;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.PlanNode;
import dev.dovetail.core.plan.SinkTarget;
import dev.dovetail.core.plan.Union;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that takes the rows which joins let expire unmatched.
 *
 * @param values for each of its columns, over {@link ExpiredRows#TYPE}
 */
public record ExpiredRowsTable(SinkTarget target, List<Expr> values) {
    /** Null if no join among the inserts has a TTL. */
    @Nullable
    Insert fedBy(List<Insert> inserts) {
        List<PlanNode> reports = inserts.stream()
                .flatMap(insert -> joins(insert.input()))
                .filter(join -> join.left().ttlMillis() > 0 || join.right().ttlMillis() > 0)
                .distinct()
                .<PlanNode>map(ExpiredRows::new)
                .toList();
        if (reports.isEmpty()) {
            return null;
        }
        PlanNode all = reports.size() == 1 ? reports.get(0) : new Union(reports, ExpiredRows.TYPE);
        return new Insert(new Calc(all, null, values, target.type().fieldNames()), target);
    }

    private static Stream<Join> joins(PlanNode node) {
        Stream<Join> below = node.inputs().stream().flatMap(ExpiredRowsTable::joins);
        return node instanceof Join join ? Stream.concat(below, Stream.of(join)) : below;
    }
}
