package dev.dovetail.sql.logical;

import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Hands out the column identities of one statement, and remembers what they stand for. */
public final class Symbols {
    private final List<Field> fields = new ArrayList<>();
    private final BitSet timeAttributes = new BitSet();
    private final BitSet processingTimes = new BitSet();

    public Expr.Column create(String name, DataType type) {
        fields.add(new Field(name, type));
        return new Expr.Column(fields.size() - 1, type);
    }

    /** A column that stands for any of these values. It is a time attribute if they all are. */
    public Expr.Column create(String name, DataType type, List<Expr> values) {
        Expr.Column column = create(name, type);
        processingTimes.set(column.index(), values.stream().allMatch(this::isProcessingTime));
        timeAttributes.set(
                column.index(), isProcessingTime(column) || values.stream().allMatch(this::isTime));
        return column;
    }

    /** Notes that a column has a watermark. */
    public void markAsTime(Expr.Column column) {
        timeAttributes.set(column.index());
    }

    public boolean isTime(Expr expr) {
        return expr instanceof Expr.Column column && timeAttributes.get(column.index());
    }

    boolean isProcessingTime(Expr expr) {
        return expr instanceof Expr.Call call
                ? call.function().equals(Operators.PROCTIME)
                : expr instanceof Expr.Column column && processingTimes.get(column.index());
    }

    /** Whether it is still a time attribute of these rows. After a join or a group, rows are out of order. */
    boolean isTimeIn(Rel rel, Expr expr) {
        if (!isTime(expr)) {
            return isProcessingTime(expr);
        }
        if (rel instanceof Rel.Join || rel instanceof Rel.Group || !Columns.within(expr, rel.produced())) {
            return false;
        }
        if (rel instanceof Rel.Union union) {
            int place =
                    union.columns().stream().map(Expr.Column::index).toList().indexOf(((Expr.Column) expr).index());
            return union.branches().stream()
                    .allMatch(branch -> isTimeIn(branch.rel(), branch.values().get(place)));
        }
        return rel.inputs().stream()
                .allMatch(input -> !Columns.within(expr, input.produced()) || isTimeIn(input, expr));
    }

    Field field(int identity) {
        return fields.get(identity);
    }
}
