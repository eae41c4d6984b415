package dev.dovetail.api;

import dev.dovetail.core.connector.ConnectorFactory;
import dev.dovetail.core.connector.Plugins;
import dev.dovetail.core.connector.TableSink;
import dev.dovetail.core.connector.TableSource;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.option.Option;
import dev.dovetail.core.plan.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** {@code 'connector' = 'application'}: the tables through which one job and the program around it pass rows. */
final class ApplicationConnector implements ConnectorFactory {
    private enum ChangelogMode {
        INSERT_ONLY,
        ALL,
        UPSERT
    }

    private static final Option<ChangelogMode> CHANGELOG_MODE =
            Option.choice("changelog-mode", ChangelogMode.INSERT_ONLY);

    private final Map<String, Consumer<Change>> listeners;
    private final Map<String, Inlet> inlets = new ConcurrentHashMap<>();
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    ApplicationConnector(Map<String, Consumer<Change>> listeners) {
        this.listeners = listeners;
    }

    @Override
    public String name() {
        return "application";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(CHANGELOG_MODE);
    }

    @Override
    public TableSource source(Table table, Plugins plugins) {
        boolean insertOnly = table.options().get(CHANGELOG_MODE) == ChangelogMode.INSERT_ONLY;
        Inlet inlet = inlets.computeIfAbsent(table.name(), name -> new Inlet(table, insertOnly));
        if (!inlet.table().columns().equals(table.columns()) || inlet.insertOnly() != insertOnly) {
            throw new UserException(
                    ErrorCode.INVALID_QUERY,
                    table.position(),
                    "the script reads two different application tables named " + Messages.quote(table.name()),
                    "rename one");
        }
        return new ApplicationSource(inlet, upserts(table));
    }

    @Override
    public TableSink sink(Table table, Plugins plugins) {
        written.add(table.name());
        return new ApplicationSink(table, upserts(table), listeners.get(table.name()));
    }

    private static boolean upserts(Table table) {
        boolean upserts = table.options().get(CHANGELOG_MODE) == ChangelogMode.UPSERT;
        if (upserts && table.primaryKey().isEmpty()) {
            throw table.options()
                    .invalid(
                            CHANGELOG_MODE,
                            "is 'upsert', which needs a primary key",
                            "declare PRIMARY KEY (...) NOT ENFORCED");
        }
        return upserts;
    }

    /** To be called once the script is planned: a listener under a misspelt name would wait in vain. */
    void checkListenersAreUsed() {
        for (String table : listeners.keySet()) {
            if (!written.contains(table)) {
                throw new UserException(
                        ErrorCode.UNKNOWN_NAME,
                        "onChange",
                        "the script writes no application table named " + Messages.quote(table),
                        Messages.suggest(
                                table, written, "declare it with 'connector' = 'application', and insert into it"));
            }
        }
    }

    Inlet inlet(String table) {
        Inlet inlet = inlets.get(table);
        if (inlet == null) {
            throw new IllegalArgumentException("the script reads no application table named " + Messages.quote(table)
                    + "; " + Messages.suggest(table, inlets.keySet(), "declare it with 'connector' = 'application'"));
        }
        return inlet;
    }

    Collection<Inlet> inlets() {
        return inlets.values();
    }
}
