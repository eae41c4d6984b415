package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.sql.syntax.Script;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/** The tables and views of a script. A temporary one hides a permanent one of the same name, as in Flink. */
final class Catalog {
    private static final List<String> PATH = List.of("default_catalog", "default_database");

    private final Script script;
    private final Map<String, Definition> permanent = new HashMap<>();
    private final Map<String, Definition> temporary = new HashMap<>();

    Catalog(Script script) {
        this.script = script;
    }

    /** How many of the leading names are the catalog and database. */
    static int pathLength(List<String> names) {
        if (names.size() > 2 && names.subList(0, 2).equals(PATH)) {
            return 2;
        }
        return names.size() > 1 && names.get(0).equals(PATH.get(1)) ? 1 : 0;
    }

    String nameOf(SqlIdentifier identifier) {
        List<String> names = identifier.names;
        if (pathLength(names) != names.size() - 1) {
            throw script.error(
                    ErrorCode.UNKNOWN_NAME,
                    identifier,
                    "unknown database " + Messages.quote(String.join(".", names.subList(0, names.size() - 1))),
                    "there is only " + String.join(".", PATH));
        }
        return names.get(names.size() - 1);
    }

    Definition find(SqlIdentifier identifier) {
        String name = nameOf(identifier);
        Definition found = temporary.getOrDefault(name, permanent.get(name));
        if (found == null) {
            throw unknown(identifier, "table");
        }
        return found;
    }

    /** A table that a setting names. */
    Definition.Declared findTable(String name, Position position) {
        if (temporary.getOrDefault(name, permanent.get(name)) instanceof Definition.Declared table) {
            return table;
        }
        List<String> names = Stream.concat(permanent.keySet().stream(), temporary.keySet().stream())
                .filter(other -> !other.equals(name))
                .toList();
        throw new UserException(
                ErrorCode.UNKNOWN_NAME,
                position,
                "unknown table " + Messages.quote(name),
                Messages.suggest(name, names, "create it before the first INSERT or query"));
    }

    void create(SqlIdentifier identifier, Definition definition, boolean isTemporary, boolean ifNotExists) {
        String name = nameOf(identifier);
        if ((isTemporary ? temporary : permanent).putIfAbsent(name, definition) != null && !ifNotExists) {
            throw script.invalid(
                    identifier, Messages.quote(name) + " already exists", "DROP it first, or choose another name");
        }
    }

    void drop(SqlIdentifier identifier, boolean view, boolean isTemporary, boolean ifExists) {
        String name = nameOf(identifier);
        String what = view ? "view" : "table";
        if (!isTemporary && temporary.containsKey(name)) {
            throw script.invalid(
                    identifier,
                    Messages.quote(name) + " is temporary",
                    "write DROP TEMPORARY " + what.toUpperCase(Locale.ROOT));
        }
        Map<String, Definition> definitions = isTemporary ? temporary : permanent;
        Definition found = definitions.get(name);
        if (found != null && (found instanceof Definition.View) == view) {
            definitions.remove(name);
        } else if (found != null && !ifExists) {
            throw script.invalid(
                    identifier,
                    Messages.quote(name) + " is not a " + what,
                    view ? "write DROP TABLE" : "write DROP VIEW");
        } else if (!ifExists) {
            throw unknown(identifier, (isTemporary ? "temporary " : "") + what);
        }
    }

    private UserException unknown(SqlIdentifier identifier, String what) {
        String name = nameOf(identifier);
        Set<String> names = new HashSet<>(permanent.keySet());
        names.addAll(temporary.keySet());
        names.remove(name);
        return script.error(
                ErrorCode.UNKNOWN_NAME,
                identifier,
                "unknown " + what + " " + Messages.quote(name),
                Messages.suggest(name, names, "create it earlier in the script"));
    }
}
