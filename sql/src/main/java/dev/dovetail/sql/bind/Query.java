package dev.dovetail.sql.bind;

import dev.dovetail.core.error.Messages;
import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.type.TypeKind;
import dev.dovetail.sql.logical.Operand;
import dev.dovetail.sql.logical.Rel;
import dev.dovetail.sql.logical.Symbols;
import dev.dovetail.sql.syntax.Script;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/** Rows, and the columns that are computed from each. */
record Query(Operand from, List<Named> columns) {
    Rel rel() {
        return from.rel();
    }

    Query named(String name) {
        return new Query(new Operand(rel(), List.of(name), null), columns);
    }

    /** Gives the columns the names of a list such as that of {@code AS t (a, b)}. An empty list changes nothing. */
    Query withColumnNames(List<SqlNode> names, Script script) {
        if (names.isEmpty()) {
            return this;
        }
        if (names.size() != columns.size()) {
            throw script.invalid(
                    names.get(0), "the list has " + names.size() + " names for " + columns.size() + " columns", null);
        }
        List<Named> renamed = new ArrayList<>();
        for (SqlNode name : names) {
            String text = Syntax.simpleName(name, script);
            if (Named.names(renamed).contains(text)) {
                throw script.invalid(name, "the list has the name " + Messages.quote(text) + " twice", null);
            }
            renamed.add(new Named(text, columns.get(renamed.size()).value(), script.at(name)));
        }
        return new Query(from, renamed);
    }

    /** Makes every value a column of the tree, so that an outer join above can pad it. */
    Query materialised(Symbols symbols) {
        BitSet produced = rel().produced();
        Map<Integer, Expr> definitions = new LinkedHashMap<>();
        List<Named> result = new ArrayList<>();
        for (Named named : columns) {
            Expr value = named.value();
            if ((value instanceof Expr.Column column && produced.get(column.index()))
                    || value.type().kind() == TypeKind.NULL) {
                result.add(named);
            } else {
                Expr.Column column = symbols.create(named.name(), value.type());
                if (value instanceof Expr.Call call && call.function().equals(Operators.PROCTIME)) {
                    symbols.markAsTime(column);
                }
                definitions.put(column.index(), value);
                result.add(named.with(column));
            }
        }
        return new Query(from.with(Rel.Compute.of(rel(), definitions)), result);
    }
}
