package dev.dovetail.sql.bind;

import dev.dovetail.core.connector.Plugins;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Notices;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.expr.ExprFactory;
import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.ExpiredRows;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.plan.Insert;
import dev.dovetail.core.plan.SinkTarget;
import dev.dovetail.core.plan.Table;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.Field;
import dev.dovetail.core.type.TypeKind;
import dev.dovetail.sql.physical.ExpiredRowsTable;
import dev.dovetail.sql.setting.Settings;
import dev.dovetail.sql.syntax.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.sql.parser.ddl.table.SqlCreateTable;
import org.apache.flink.sql.parser.ddl.table.SqlDropTable;
import org.apache.flink.sql.parser.ddl.view.SqlCreateView;
import org.apache.flink.sql.parser.ddl.view.SqlDropView;
import org.apache.flink.sql.parser.dml.RichSqlInsert;
import org.jspecify.annotations.Nullable;

/** Binds the statements of one script, and keeps the tables and views that they define. */
public final class StatementBinder {
    private final Script script;
    private final Catalog catalog;
    private final Connectors connectors;
    private final Settings settings;
    private final Notices notices;

    public StatementBinder(Script script, Connectors connectors, Settings settings, Notices notices) {
        this.script = script;
        this.catalog = new Catalog(script);
        this.connectors = connectors;
        this.settings = settings;
        this.notices = notices;
    }

    /** Carries out a CREATE or DROP. Returns false for any other statement. */
    public boolean define(SqlNode node) {
        if (node instanceof SqlCreateTable create) {
            Definition table = new TableDeclaration(newContext(), create).bind();
            catalog.create(create.getName(), table, create.isTemporary(), create.isIfNotExists());
        } else if (node instanceof SqlCreateView create) {
            catalog.create(create.getName(), view(create), create.isTemporary(), create.isIfNotExists());
        } else if (node instanceof SqlDropTable drop) {
            catalog.drop(drop.operand(0), false, drop.isTemporary(), drop.getIfExists());
        } else if (node instanceof SqlDropView drop) {
            catalog.drop(drop.operand(0), true, drop.isTemporary(), drop.getIfExists());
        } else {
            return false;
        }
        return true;
    }

    private Definition view(SqlCreateView create) {
        if (create.getReplace()) {
            throw script.unsupported(create, "CREATE OR REPLACE VIEW", "DROP the view first");
        }
        Definition.View view = new Definition.View(create.getQuery(), create.getFieldList());
        Set<String> names = new HashSet<>();
        for (Named column : new TableBinder(newContext(), Surroundings.NONE)
                .expand(view, Surroundings.NONE)
                .columns()) {
            if (!names.add(column.name())) {
                throw new UserException(
                        ErrorCode.INVALID_QUERY,
                        column.position(),
                        "the view has two columns named " + Messages.quote(column.name()),
                        "rename one with AS");
            }
        }
        return view;
    }

    public Insert insert(RichSqlInsert insert) {
        if (insert.isOverwrite() || insert.isUpsert()) {
            throw script.unsupported(insert, insert.isUpsert() ? "UPSERT" : "INSERT OVERWRITE", "write INSERT INTO");
        }
        if (insert.getConflictStrategy().isPresent()) {
            throw script.unsupported(insert, "ON CONFLICT");
        }
        if (!insert.getStaticPartitions().isEmpty()) {
            throw script.unsupported(
                    insert.getStaticPartitions().get(0), "PARTITION", "give the value in the select list");
        }
        TableReference target = TableReference.of(insert.getTargetTable(), script);
        if (!(catalog.find(target.name()) instanceof Definition.Declared declared)) {
            throw script.invalid(
                    target.name(),
                    Messages.quote(catalog.nameOf(target.name())) + " is a view, so it cannot be written",
                    null);
        }
        Context context = newContext();
        Query query = new QueryBinder(context, Surroundings.NONE).bind(insert.getSource());
        return noted(
                new SinkBinder(context, target.applyTo(declared.table()), declared.columns(), script.at(target.name()))
                        .bind(query, insert.getTargetColumnList()));
    }

    /** A query by itself is written to a print table of its own columns. */
    public Insert select(SqlNode node, Position position) {
        Context context = newContext();
        Query query = new QueryBinder(context, Surroundings.NONE).bind(node);
        List<Field> fields = new ArrayList<>();
        for (Named column : query.columns()) {
            DataType type = column.value().type();
            String name = Named.unusedName(
                    column.name(), fields.stream().map(Field::name).toList());
            fields.add(new Field(name, type.kind() == TypeKind.NULL ? DataType.STRING : type.withNullable(true)));
        }
        Options options = Options.ofText(Map.of(Plugins.CONNECTOR.key(), "print"), position);
        Table table = new Table("result", DataType.row(fields), List.of(), List.of(), options);
        List<Definition.Column> columns = fields.stream()
                .<Definition.Column>map(field -> new Definition.Physical(field.name(), field.type()))
                .toList();
        return noted(new SinkBinder(context, table, columns, position).bind(query, null));
    }

    /** The table that the settings choose for rows that expire unmatched. Its columns are filled by name. */
    public @Nullable ExpiredRowsTable expiredRowsTable() {
        String name = settings.get(Settings.EXPIRED_ROWS.withDefault(""));
        if (name.isEmpty()) {
            return null;
        }
        Position position = settings.positionOf(Settings.EXPIRED_ROWS);
        Table table = catalog.findTable(name, position).table();
        connectors.sink(table);
        ExprFactory exprs = newContext().exprs;
        List<String> offered = ExpiredRows.TYPE.fieldNames();
        List<Expr> values = new ArrayList<>();
        for (Field column : table.columns().fields()) {
            int index = offered.indexOf(column.name());
            if (index < 0) {
                throw new UserException(
                        ErrorCode.UNKNOWN_NAME,
                        table.position(),
                        "a report of an expired row has nothing for column " + Messages.quote(column.name()),
                        Messages.suggest(
                                column.name(), offered, "choose the columns from " + String.join(", ", offered)));
            }
            values.add(exprs.assign(
                    new Expr.Column(index, ExpiredRows.TYPE.fieldType(index)),
                    column.type(),
                    column.name(),
                    table.position()));
        }
        return new ExpiredRowsTable(new SinkTarget(table, List.of()), values);
    }

    private Insert noted(Insert insert) {
        if (settings.isBatch() && !insert.input().insertOnly()) {
            notices.warn("batch mode runs as a stream, so table "
                    + Messages.quote(insert.target().table().name())
                    + " also gets changes on the way to the final rows");
        }
        return insert;
    }

    private Context newContext() {
        return new Context(script, catalog, connectors, settings);
    }
}
