package dev.dovetail.sql.bind;

import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** What a query can see beyond its own FROM: the columns of the queries around it, and the names that WITH gave. */
record Surroundings(@Nullable Scope outer, Map<String, CommonTable> commonTables) {
    static final Surroundings NONE = new Surroundings(null, Map.of());

    /** An item of WITH, and what could be seen where it was written. */
    record CommonTable(SqlWithItem item, Surroundings surroundings) {}

    Surroundings within(Scope scope) {
        return new Surroundings(scope, commonTables);
    }

    Surroundings with(SqlWithItem item) {
        Map<String, CommonTable> more = new HashMap<>(commonTables);
        more.put(item.name.getSimple(), new CommonTable(item, this));
        return new Surroundings(outer, more);
    }
}
