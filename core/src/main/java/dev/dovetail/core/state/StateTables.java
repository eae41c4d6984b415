package dev.dovetail.core.state;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** The tables of a job, which this numbers and names. Operators declare theirs in the plan's order, so both last. */
public final class StateTables {
    private final List<StateTable> tables = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    /** Declares a table, given its id and its name: the wanted one, or for a second use {@code wanted-2}. */
    public StateTable declare(String wanted, BiFunction<Integer, String, StateTable> describe) {
        String name = wanted;
        for (int use = 2; !names.add(name); use++) {
            name = wanted + "-" + use;
        }
        StateTable table = describe.apply(tables.size(), name);
        tables.add(table);
        return table;
    }

    public List<StateTable> all() {
        return List.copyOf(tables);
    }
}
