package dev.dovetail.sql.bind;

import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.TypeKind;
import dev.dovetail.sql.logical.Operand;
import dev.dovetail.sql.logical.Rel;
import dev.dovetail.sql.syntax.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Binds SELECT, VALUES, UNION ALL and WITH. */
final class QueryBinder {
    private final Context context;
    private final Script script;
    private final Surroundings surroundings;

    QueryBinder(Context context, Surroundings surroundings) {
        this.context = context;
        this.script = context.script;
        this.surroundings = surroundings;
    }

    Query bind(SqlNode node) {
        return context.nested(node, () -> switch (node.getKind()) {
            case SELECT -> select((SqlSelect) node);
            case VALUES -> values((SqlCall) node);
            case WITH -> with((SqlWith) node);
            case EXPLICIT_TABLE -> new TableBinder(context, surroundings).bind(((SqlCall) node).operand(0));
            case UNION, INTERSECT, EXCEPT -> setOperation((SqlCall) node);
            case ORDER_BY -> throw sorting((SqlOrderBy) node);
            default -> throw script.invalid(node, "a query is needed here", null);
        });
    }

    private UserException sorting(SqlOrderBy sort) {
        return sort.orderList.isEmpty()
                ? script.unsupported(Objects.requireNonNullElse(sort.fetch, sort), "LIMIT")
                : script.unsupported(sort.orderList.get(0), "ORDER BY");
    }

    private Query with(SqlWith with) {
        Surroundings extended = surroundings;
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (item.recursive != null && item.recursive.booleanValue()) {
                throw script.unsupported(item, "WITH RECURSIVE");
            }
            extended = extended.with(item);
        }
        return new QueryBinder(context, extended).bind(with.body);
    }

    private Query select(SqlSelect select) {
        if (select.isDistinct()) {
            throw script.unsupported(select, "SELECT DISTINCT");
        }
        TtlHints hints = new TtlHints(script, select.getHints());
        FromBinder.From from = new FromBinder(context, surroundings, hints).bind(select.getFrom());
        hints.checkAllUsed();
        refuse(select.getGroup(), "GROUP BY");
        refuse(select.getHaving(), "HAVING");
        refuse(select.getQualify(), "QUALIFY");
        refuse(select.getWindowList().isEmpty() ? null : select.getWindowList(), "WINDOW");

        SubqueryBinder rows = new SubqueryBinder(context, surroundings, from.scope(), from.operand());
        if (select.getWhere() != null) {
            rows.filter(select.getWhere());
        }
        List<Named> columns = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            if (item instanceof SqlIdentifier star && star.isStar()) {
                for (Named column : expand(star, from.scope(), rows.expressions())) {
                    columns.add(new Named(
                            Named.unusedName(column.name(), Named.names(columns)), column.value(), script.at(star)));
                }
            } else {
                columns.add(item(item, columns.size(), rows.expressions()));
            }
        }
        return new Query(rows.side(0), columns);
    }

    private void refuse(@Nullable SqlNode clause, String what) {
        if (clause != null) {
            throw script.unsupported(clause, what);
        }
    }

    private Named item(SqlNode item, int index, ExprBinder binder) {
        if (item.getKind() == SqlKind.AS) {
            SqlCall as = (SqlCall) item;
            return new Named(Syntax.simpleName(as.operand(1), script), binder.bind(as.operand(0)), script.at(item));
        }
        String name = item instanceof SqlIdentifier identifier
                ? identifier.names.get(identifier.names.size() - 1)
                : "EXPR$" + index;
        return new Named(name, binder.bind(item), script.at(item));
    }

    private List<Named> expand(SqlIdentifier star, Scope scope, ExprBinder binder) {
        if (star.names.size() == 1) {
            if (scope.columns().isEmpty()) {
                throw script.invalid(star, "SELECT * needs a FROM", null);
            }
            return scope.columns();
        }
        SqlIdentifier owner = star.skipLast(1);
        int path = Catalog.pathLength(owner.names);
        Scope.Source source = owner.names.size() == path + 1 ? scope.source(owner.names.get(path)) : null;
        if (source != null) {
            return source.columns();
        }
        if (owner.isSimple() && scope.find(owner, script) == null) {
            List<String> known =
                    scope.sources().stream().map(Scope.Source::name).toList();
            throw Scope.unknown("table", owner.getSimple(), "", known, star, script);
        }
        Expr row = binder.bind(owner);
        if (row.type().kind() != TypeKind.ROW) {
            throw script.invalid(star, "only a table or a ROW can stand before .*", null);
        }
        Position position = script.at(star);
        List<String> names = row.type().fieldNames();
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Named(names.get(i), context.exprs.field(row, i, position), position))
                .toList();
    }

    private Query values(SqlCall values) {
        ExprBinder binder = new ExprBinder(context, Scope.EMPTY, null);
        List<List<Named>> rows = new ArrayList<>();
        for (SqlNode row : values.getOperandList()) {
            List<Named> columns = new ArrayList<>();
            for (SqlNode value : Syntax.tuple(row)) {
                columns.add(new Named("EXPR$" + columns.size(), binder.bind(value), script.at(value)));
            }
            rows.add(columns);
        }
        Stacked stacked = stack(rows, values.getOperandList(), "VALUES");
        return stacked.over(new Rel.Constants(stacked.rows(), stacked.stored()), "VALUES");
    }

    private Query setOperation(SqlCall call) {
        if (!isUnionAll(call)) {
            String hint = call.getKind() == SqlKind.UNION ? "UNION ALL is, and keeps duplicates" : null;
            throw script.unsupported(call, call.getOperator().getName(), hint);
        }
        List<SqlNode> parts = Syntax.chain(call, QueryBinder::isUnionAll);
        List<Query> queries = parts.stream().map(this::bind).toList();
        Stacked stacked = stack(queries.stream().map(Query::columns).toList(), parts, "UNION ALL");
        List<Rel.Branch> branches = IntStream.range(0, queries.size())
                .mapToObj(
                        i -> new Rel.Branch(queries.get(i).rel(), stacked.rows().get(i)))
                .toList();
        return stacked.over(new Rel.Union(branches, stacked.stored()), "union");
    }

    private static boolean isUnionAll(SqlNode node) {
        return node.getKind() == SqlKind.UNION && ((SqlSetOperator) ((SqlCall) node).getOperator()).isAll();
    }

    /** Rows whose values were cast to common types. A column of nothing but bare NULLs is not stored. */
    private record Stacked(List<List<Expr>> rows, List<Expr.Column> stored, List<Named> columns) {
        Query over(Rel rel, String name) {
            return new Query(new Operand(rel, List.of(name), null), columns);
        }
    }

    private Stacked stack(List<List<Named>> rows, List<SqlNode> places, String what) {
        List<Named> first = rows.get(0);
        Stacked result = new Stacked(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int row = 0; row < rows.size(); row++) {
            if (rows.get(row).size() != first.size()) {
                throw script.invalid(
                        places.get(row),
                        "this part of " + what + " has " + rows.get(row).size() + " columns, but the first has "
                                + first.size(),
                        null);
            }
            result.rows().add(new ArrayList<>());
        }
        for (int i = 0; i < first.size(); i++) {
            int index = i;
            List<Named> cells = rows.stream().map(row -> row.get(index)).toList();
            DataType type = context.commonType(Named.values(cells), places.get(0), "column " + (i + 1) + " of " + what);
            if (type.kind() == TypeKind.NULL) {
                result.columns().add(first.get(i));
                continue;
            }
            List<Expr> cast = cells.stream()
                    .map(cell -> context.exprs.cast(cell.value(), type, cell.position()))
                    .toList();
            boolean nullable = cast.stream().anyMatch(value -> value.type().nullable());
            Expr.Column column = context.symbols.create(first.get(i).name(), type.withNullable(nullable));
            if (cast.stream().allMatch(context.symbols::isTime)) {
                context.symbols.markAsTime(column);
            }
            for (int row = 0; row < rows.size(); row++) {
                result.rows().get(row).add(cast.get(row));
            }
            result.stored().add(column);
            result.columns().add(first.get(i).with(column));
        }
        return result;
    }
}
