package dev.dovetail.sql.logical;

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

    public Expr.Column create(String name, DataType type) {
        fields.add(new Field(name, type));
        return new Expr.Column(fields.size() - 1, type);
    }

    /** Notes that a column has a watermark, or is the processing time. */
    public void markAsTime(Expr.Column column) {
        timeAttributes.set(column.index());
    }

    public boolean isTime(Expr expr) {
        return expr instanceof Expr.Column column && timeAttributes.get(column.index());
    }

    Field field(int identity) {
        return fields.get(identity);
    }
}
