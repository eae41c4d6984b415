package dev.dovetail.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Writes random queries that mean the same to Flink and to SQLite. Every table and subquery has columns k and v. */
final class RandomQueries {
    static final List<String> TABLES = List.of("plain", "wide", "keyed", "paired");

    static final String END_OF_UNION = " /* end of union */";

    private final Random random;
    private int aliases;

    /** Nested loops take time that is exponential in the number of tables. */
    private int budget = 6;

    private record From(String text, List<String> columns) {}

    RandomQueries(Random random) {
        this.random = random;
    }

    String query() {
        From from = from(List.of());
        String test = predicate(from.columns(), List.of(), 1);
        return "SELECT " + pick(from.columns()) + ", " + value(from.columns()) + ", CASE WHEN " + test
                + " THEN 1 WHEN ("
                + (test.contains("SELECT") ? test : "1 = 1") + ") IS NULL THEN 2 ELSE 0 END FROM " + from.text()
                + where(from.columns(), List.of());
    }

    private From from(List<String> outer) {
        From left = item(outer);
        while (budget > 0 && random.nextInt(5) < (outer.isEmpty() ? 3 : 2)) {
            From right = item(outer);
            List<String> both = concat(left.columns(), right.columns());
            String kind = pick(List.of("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN"));
            String on = equality(left.columns(), right.columns());
            if (random.nextBoolean()) {
                // Under an outer join's ON, a subquery may use one side only.
                boolean free = kind.equals("JOIN");
                String more = random.nextBoolean() || free
                        ? predicate(free ? both : pick(List.of(left.columns(), right.columns())), outer, 1)
                        : comparison(both, outer);
                on = pick(List.of(more, on + " AND " + more, more + " AND " + on));
            }
            left = new From(
                    left.text() + " " + kind + " " + right.text() + (kind.startsWith("CROSS") ? "" : " ON " + on),
                    both);
        }
        return left;
    }

    private From item(List<String> outer) {
        String alias = "t" + aliases++;
        String text;
        if (budget > 1 && random.nextInt(5) == 0) {
            text = "(" + select(outer, 2)
                    + (random.nextInt(3) == 0 ? " UNION ALL " + select(outer, 2) + END_OF_UNION : "") + ")";
        } else {
            budget--;
            text = pick(TABLES);
        }
        return new From(text + " " + alias, List.of(alias + ".k", alias + ".v"));
    }

    private String select(List<String> outer, int width) {
        From from = from(outer);
        List<String> visible = random.nextInt(6) == 0 ? concat(from.columns(), outer) : from.columns();
        return "SELECT " + value(visible) + " AS k" + (width == 2 ? ", " + value(visible) + " AS v" : "") + " FROM "
                + from.text() + where(from.columns(), outer);
    }

    private String where(List<String> own, List<String> outer) {
        List<String> conjuncts = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            conjuncts.add(predicate(own, outer, 2));
        }
        return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
    }

    private String predicate(List<String> own, List<String> outer, int depth) {
        int choice = random.nextInt(10);
        if (choice < 3 && budget > 0) {
            return subquery(concat(own, outer));
        }
        if (depth == 0 || choice < 7) {
            return comparison(own, outer);
        }
        String first = predicate(own, outer, depth - 1);
        if (choice == 7) {
            return "NOT (" + first + ")";
        }
        String second = predicate(own, outer, depth - 1);
        String shared = comparison(own, outer);
        return choice == 8
                ? "(" + first + " OR " + second + ")"
                : "((" + shared + " AND " + first + ") OR (" + second + " AND " + shared + "))";
    }

    private String subquery(List<String> visible) {
        String not = random.nextBoolean() ? "NOT " : "";
        return switch (random.nextInt(5)) {
            case 0, 1 -> not + "EXISTS (" + select(visible, 1) + ")";
            case 2, 3 -> value(visible) + " " + not + "IN (" + select(visible, 1) + ")";
            default -> "(" + value(visible) + ", " + value(visible) + ") " + not + "IN (" + select(visible, 2) + ")";
        };
    }

    private String comparison(List<String> own, List<String> outer) {
        List<String> other = outer.isEmpty() || random.nextInt(3) == 0 ? own : outer;
        String column = pick(own);
        return switch (random.nextInt(8)) {
            case 0 -> column + pick(List.of(" IS NULL", " IS NOT NULL", " IN (0, 2)", " NOT IN (1, 2)"));
            case 1, 2 -> value(own) + pick(List.of(" < ", " >= ", " <> ", " IS DISTINCT FROM ")) + value(other);
            // The plan fails if the division ever runs ahead of its guard.
            case 3 -> column + " <> 0 AND 2 / " + column + " = " + value(other);
            default -> equality(own, other);
        };
    }

    private String equality(List<String> lefts, List<String> rights) {
        String left = pick(lefts);
        String right = pick(rights);
        return switch (random.nextInt(8)) {
            case 0 -> left + " IS NOT DISTINCT FROM " + right;
            case 1 -> "(" + left + " = " + right + " OR (" + right + " IS NULL AND " + left + " IS NULL))";
            case 2 -> value(rights) + " = " + value(lefts);
            default -> left + " = " + right;
        };
    }

    private String value(List<String> columns) {
        return switch (random.nextInt(10)) {
            case 0 -> String.valueOf(random.nextInt(3));
            case 1 -> "COALESCE(" + pick(columns) + ", 1)";
            case 2 -> pick(columns) + " + " + pick(columns);
            default -> pick(columns);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
