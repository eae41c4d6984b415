package dev.dovetail.core.plan;

import dev.dovetail.core.type.DataType;
import java.util.List;

/** {@code VALUES}: rows of expressions that refer to no column. */
public record ConstantRows(List<List<Expr>> rows, DataType type) implements PlanNode {
    public ConstantRows {
        rows = rows.stream().map(List::copyOf).toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of();
    }

    @Override
    public boolean insertOnly() {
        return true;
    }

    @Override
    public ConstantRows withInputs(List<PlanNode> inputs) {
        return this;
    }
}
