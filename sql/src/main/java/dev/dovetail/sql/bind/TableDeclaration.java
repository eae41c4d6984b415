package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.expr.Operators;
import dev.dovetail.core.option.OptionValue;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.plan.Table;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import dev.dovetail.sql.syntax.Script;
import dev.dovetail.sql.syntax.TypeNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.flink.sql.parser.ddl.SqlTableColumn;
import org.apache.flink.sql.parser.ddl.SqlTableOption;
import org.apache.flink.sql.parser.ddl.SqlWatermark;
import org.apache.flink.sql.parser.ddl.constraint.SqlTableConstraint;
import org.apache.flink.sql.parser.ddl.table.SqlCreateTable;
import org.apache.flink.sql.parser.ddl.table.SqlCreateTableLike;

/** Checks a CREATE TABLE. Its options are the connector's business, when the table is used. */
final class TableDeclaration {
    /** The parser offers the options with their positions only as an operand. */
    private static final int OPTIONS_OPERAND = 3;

    private static final int MOST_ROW_TIME_DIGITS = 3;

    private final Context context;
    private final Script script;
    private final SqlCreateTable create;

    TableDeclaration(Context context, SqlCreateTable create) {
        this.context = context;
        this.script = context.script;
        this.create = create;
    }

    Definition.Declared bind() {
        if (create instanceof SqlCreateTableLike like) {
            throw script.unsupported(like.getTableLike(), "CREATE TABLE ... LIKE");
        }
        if (create.getClass() != SqlCreateTable.class) {
            throw script.unsupported(create, "CREATE TABLE ... AS", "create the table, then INSERT INTO it");
        }
        if (create.getDistribution() != null) {
            throw script.unsupported(create.getDistribution(), "DISTRIBUTED");
        }
        List<String> primaryKey = primaryKey();
        List<Definition.Column> columns = columns(primaryKey);
        List<Field> physical = new ArrayList<>();
        for (Definition.Column column : columns) {
            if (column instanceof Definition.Physical stored) {
                physical.add(new Field(stored.name(), stored.type()));
            }
        }
        DataType row = DataType.row(physical);
        requirePhysical(primaryKey, row, "PRIMARY KEY");
        requirePhysical(create.getPartitionKeyList(), row, "PARTITIONED BY");
        Table table = new Table(
                context.catalog.nameOf(create.getName()), row, primaryKey, create.getPartitionKeyList(), options());
        String rowTime = create.getWatermark()
                .map(watermark -> Syntax.simpleName(watermark.getEventTimeColumnName(), script))
                .orElse(null);
        Definition.Declared declared = new Definition.Declared(table, columns, rowTime);
        Scope scope = new Scope(List.of(), typedColumns(declared), null);
        create.getWatermark().ifPresent(watermark -> check(watermark, scope));
        return declared;
    }

    private List<String> primaryKey() {
        List<SqlTableConstraint> constraints = create.getFullConstraints();
        for (SqlTableConstraint constraint : constraints) {
            if (constraint.isUnique()) {
                throw script.unsupported(constraint, "UNIQUE", "declare a PRIMARY KEY (...) NOT ENFORCED");
            }
            if (constraint.isEnforced()) {
                throw script.invalid(constraint, "a primary key cannot be enforced", "add NOT ENFORCED after it");
            }
        }
        if (constraints.size() > 1) {
            throw script.invalid(
                    constraints.get(1),
                    "a table has at most one primary key",
                    "for several columns, write PRIMARY KEY (a, b) NOT ENFORCED");
        }
        return constraints.isEmpty() ? List.of() : List.of(constraints.get(0).getColumnNames());
    }

    private List<Definition.Column> columns(List<String> primaryKey) {
        List<Definition.Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> metadataKeys = new HashSet<>();
        for (SqlNode node : create.getColumnList()) {
            SqlTableColumn column = (SqlTableColumn) node;
            String name = Syntax.simpleName(column.getName(), script);
            if (!names.add(name)) {
                throw script.invalid(column.getName(), "column " + Messages.quote(name) + " is declared twice", null);
            }
            if (column instanceof SqlTableColumn.SqlRegularColumn regular) {
                DataType type = TypeNames.read(script, regular.getType());
                columns.add(new Definition.Physical(name, primaryKey.contains(name) ? type.notNull() : type));
            } else if (column instanceof SqlTableColumn.SqlMetadataColumn metadata) {
                String key = metadata.getMetadataAlias().orElse(name);
                if (!metadataKeys.add(key)) {
                    throw script.invalid(
                            column.getName(),
                            "two columns hold the metadata " + Messages.quote(key),
                            "compute one from the other");
                }
                DataType type = TypeNames.read(script, metadata.getType());
                columns.add(
                        new Definition.Metadata(name, type, key, metadata.isVirtual(), script.at(column.getName())));
            } else {
                columns.add(new Definition.Computed(name, ((SqlTableColumn.SqlComputedColumn) column).getExpr()));
            }
        }
        if (columns.isEmpty()) {
            throw script.invalid(create.getName(), "a table needs at least one column", null);
        }
        return columns;
    }

    private void requirePhysical(List<String> names, DataType row, String clause) {
        for (String name : names) {
            if (!row.fieldNames().contains(name)) {
                throw Scope.unknown(
                        "physical column", name, " in " + clause, row.fieldNames(), create.getName(), script);
            }
            if (Collections.frequency(names, name) > 1) {
                throw script.invalid(
                        create.getName(), clause + " has the column " + Messages.quote(name) + " twice", null);
            }
        }
    }

    private Options options() {
        Map<String, OptionValue> values = new LinkedHashMap<>();
        for (SqlNode node : create.<SqlNodeList>operand(OPTIONS_OPERAND)) {
            SqlTableOption option = (SqlTableOption) node;
            values.put(option.getKeyString(), OptionValue.of(option.getValueString(), script.at(option.getKey())));
        }
        return Options.of(values, script.at(create.getName()));
    }

    /** Binds the computed columns against the declared types, so that their mistakes are found here. */
    private List<Named> typedColumns(Definition.Declared declared) {
        Map<String, Expr> stored = new HashMap<>();
        for (Definition.Column column : declared.columns()) {
            if (column instanceof Definition.Physical physical) {
                stored.put(column.name(), context.symbols.create(column.name(), physical.type()));
            } else if (column instanceof Definition.Metadata metadata) {
                stored.put(column.name(), context.symbols.create(column.name(), metadata.type()));
            }
        }
        return new TableBinder(context, Surroundings.NONE).withComputed(declared, stored);
    }

    private void check(SqlWatermark watermark, Scope scope) {
        ExprBinder binder = new ExprBinder(context, scope, null);
        Expr rowTime = binder.bind(watermark.getEventTimeColumnName());
        if (rowTime instanceof Expr.Call call && call.function().equals(Operators.PROCTIME)) {
            throw script.invalid(watermark, "a PROCTIME() column cannot have a watermark", null);
        }
        requireRowTime(rowTime, watermark.getEventTimeColumnName(), "the column of a WATERMARK");
        SqlNode strategy = watermark.getWatermarkStrategy();
        if (!(strategy instanceof SqlCall call && call.getOperator().getName().equalsIgnoreCase("SOURCE_WATERMARK"))) {
            requireRowTime(binder.bind(strategy), strategy, "a watermark");
        }
    }

    private void requireRowTime(Expr value, SqlNode place, String what) {
        DataType type = value.type();
        if (!type.kind().isTimestamp() || type.precision() > MOST_ROW_TIME_DIGITS) {
            throw script.error(
                    ErrorCode.TYPE_MISMATCH,
                    place,
                    what + " cannot be " + type.withNullable(true),
                    "it must be TIMESTAMP(p) or TIMESTAMP_LTZ(p), with p from 0 to 3");
        }
    }
}
