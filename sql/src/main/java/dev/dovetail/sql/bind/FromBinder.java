package dev.dovetail.sql.bind;

import dev.dovetail.core.error.Messages;
import dev.dovetail.core.expr.Exprs;
import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.plan.JoinType;
import dev.dovetail.core.plan.Side;
import dev.dovetail.core.type.DataType;
import dev.dovetail.sql.logical.Operand;
import dev.dovetail.sql.logical.Rel;
import dev.dovetail.sql.syntax.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: its items, and the joins between them. */
final class FromBinder {
    private final Context context;
    private final Script script;
    private final Surroundings surroundings;
    private final TtlHints hints;

    record From(Operand operand, Scope scope) {}

    FromBinder(Context context, Surroundings surroundings, TtlHints hints) {
        this.context = context;
        this.script = context.script;
        this.surroundings = surroundings;
        this.hints = hints;
    }

    /** A SELECT without FROM has one row of no columns. */
    From bind(@Nullable SqlNode node) {
        if (node == null) {
            Rel row = new Rel.Constants(List.of(List.of()), List.of());
            return new From(new Operand(row, List.of("VALUES"), null), scope(List.of(), List.of()));
        }
        return node instanceof SqlJoin join ? context.nested(join, () -> join(join)) : item(node);
    }

    private From item(SqlNode node) {
        List<SqlNode> parts = node.getKind() == SqlKind.AS ? ((SqlCall) node).getOperandList() : List.of(node);
        SqlNode content = parts.get(0);
        boolean isTable = content.getKind() == SqlKind.IDENTIFIER || content.getKind() == SqlKind.TABLE_REF;
        Query query = isTable ? new TableBinder(context, surroundings).bind(content) : derived(content);
        String name = isTable ? query.from().name() : null;
        if (parts.size() > 1) {
            name = Syntax.simpleName(parts.get(1), script);
            query = query.withColumnNames(parts.subList(2, parts.size()), script);
        }
        query = query.materialised(context.symbols);
        String shown = isTable || name == null ? query.from().name() : name;
        Operand operand = new Operand(query.rel(), List.of(shown), name == null ? null : hints.of(name));
        List<Scope.Source> sources = name == null ? List.of() : List.of(new Scope.Source(name, query.columns()));
        return new From(operand, scope(sources, query.columns()));
    }

    private Query derived(SqlNode node) {
        if (node.isA(SqlKind.QUERY)) {
            return new QueryBinder(context, surroundings).bind(node);
        }
        throw script.unsupported(
                node,
                switch (node.getKind()) {
                    case SNAPSHOT -> "FOR SYSTEM_TIME AS OF";
                    case COLLECTION_TABLE -> "the table function " + functionName(((SqlCall) node).operand(0));
                    default -> node.getKind().name();
                });
    }

    private static String functionName(SqlCall call) {
        return Messages.quote(call.getOperator().getName().toUpperCase(Locale.ROOT));
    }

    private From join(SqlJoin join) {
        JoinType type = switch (join.getJoinType()) {
            case INNER, CROSS, COMMA -> JoinType.INNER;
            case LEFT -> JoinType.LEFT;
            case RIGHT -> JoinType.RIGHT;
            case FULL -> JoinType.FULL;
            default -> throw script.unsupported(join, "this kind of join");
        };
        From left = bind(join.getLeft());
        From right = bind(join.getRight());
        for (Scope.Source source : right.scope().sources()) {
            if (left.scope().source(source.name()) != null) {
                throw script.invalid(
                        join.getRight(),
                        Messages.quote(source.name()) + " is in this FROM twice",
                        "give each use its own alias");
            }
        }
        checkCondition(join);
        if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
            return merging(join, type, left, right);
        }
        Scope pair = both(left.scope(), right.scope());
        Scope result = both(output(type, Side.LEFT, left), output(type, Side.RIGHT, right));
        SqlNode on = join.getCondition();
        if (on == null) {
            return new From(joined(join, type, left.operand(), right.operand(), List.of()), result);
        }
        if (type == JoinType.INNER) {
            // Its ON is a filter on the product, where subqueries can use both sides.
            SubqueryBinder rows = new SubqueryBinder(
                    context, surroundings, pair, joined(join, type, left.operand(), right.operand(), List.of()));
            rows.filter(on);
            return new From(rows.side(0), result);
        }
        SubqueryBinder sides = new SubqueryBinder(context, surroundings, pair, left.operand(), right.operand());
        Expr condition = sides.expressions().condition(on);
        return new From(joined(join, type, sides.side(0), sides.side(1), Exprs.conjuncts(condition)), result);
    }

    private void checkCondition(SqlJoin join) {
        boolean product = Set.of("CROSS", "COMMA").contains(join.getJoinType().name());
        if (join.getCondition() == null && !product && !join.isNatural()) {
            throw script.invalid(join, "this join has no condition", "add ON or USING, or write CROSS JOIN");
        }
        if (product
                ? join.getCondition() != null || join.isNatural()
                : join.getCondition() != null && join.isNatural()) {
            throw script.invalid(join, "a CROSS or NATURAL join takes no other condition", null);
        }
    }

    /** USING and NATURAL: each shared column appears once, and first, unless it is named with its table. */
    private From merging(SqlJoin join, JoinType type, From left, From right) {
        Scope leftOut = output(type, Side.LEFT, left);
        Scope rightOut = output(type, Side.RIGHT, right);
        List<String> shared = join.getCondition() instanceof SqlNodeList using
                ? using.stream()
                        .map(name -> Syntax.simpleName(name, script))
                        .distinct()
                        .toList()
                : Named.names(leftOut.columns()).stream()
                        .filter(Named.names(rightOut.columns())::contains)
                        .distinct()
                        .toList();
        SqlNode place = Objects.requireNonNullElse(join.getCondition(), join);
        List<Expr> conjuncts = new ArrayList<>();
        List<Named> columns = new ArrayList<>();
        for (String name : shared) {
            conjuncts.add(context.call(
                    place, Operators.EQUALS, shared(left.scope(), name, place), shared(right.scope(), name, place)));
            List<Expr> copies = List.of(shared(leftOut, name, place), shared(rightOut, name, place));
            DataType common = context.commonType(copies, place, "column " + Messages.quote(name));
            Expr merged = type == JoinType.FULL
                    ? context.exprs.call(Operators.COALESCE, copies, script.at(place))
                    : context.exprs.cast(copies.get(type == JoinType.RIGHT ? 1 : 0), common, script.at(place));
            columns.add(new Named(name, merged, script.at(place)));
        }
        Scope all = both(leftOut, rightOut);
        all.columns().stream().filter(column -> !shared.contains(column.name())).forEach(columns::add);
        Query query = new Query(joined(join, type, left.operand(), right.operand(), conjuncts), columns)
                .materialised(context.symbols);
        return new From(query.from(), scope(all.sources(), query.columns()));
    }

    private Expr shared(Scope side, String name, SqlNode place) {
        Named column = side.only(side.columns(), name, place, script);
        if (column == null) {
            throw Scope.unknown(
                    "column", name, " on one side of this join", Named.names(side.columns()), place, script);
        }
        return column.value();
    }

    private Operand joined(SqlJoin join, JoinType type, Operand left, Operand right, List<Expr> conjuncts) {
        return Operand.of(new Rel.Join(type, left, right, conjuncts, null, script.at(join)));
    }

    private static Scope output(JoinType type, Side side, From from) {
        return type.preserves(side.other()) ? from.scope().padded() : from.scope();
    }

    private Scope both(Scope left, Scope right) {
        return scope(
                Stream.concat(left.sources().stream(), right.sources().stream()).toList(),
                Stream.concat(left.columns().stream(), right.columns().stream()).toList());
    }

    private Scope scope(List<Scope.Source> sources, List<Named> columns) {
        return new Scope(sources, columns, surroundings.outer());
    }
}
