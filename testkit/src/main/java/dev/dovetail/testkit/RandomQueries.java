package dev.dovetail.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes random queries that mean the same to Flink and to SQLite. Every table and subquery has columns k and v. */
public final class RandomQueries {
    /** In {@code keyed} k is the primary key, and in {@code paired} both columns are. In {@code wide} v is never NULL. */
    public static final List<String> TABLES = List.of("plain", "wide", "keyed", "paired");

    private static final Pattern INNERMOST_SPELLINGS = Pattern.compile("\\{([^{}|]*)\\|([^{}|]*)}");

    /** SQLite gives wrong rows when it flattens a union that holds a RIGHT JOIN. An OFFSET stops the flattening. */
    private static final String END_OF_UNION = spelled("", " LIMIT -1 OFFSET 0");

    private final Random random;
    private int aliases;

    /** Nested loops take time that is exponential in the number of tables. */
    private int budget;

    /** One query of three columns, as each spells it. */
    public record Query(String flink, String sqlite) {}

    private record From(String text, List<String> columns) {}

    private RandomQueries(Random random, int tables) {
        this.random = random;
        this.budget = tables;
    }

    /** A query that reads at most about this many tables. */
    public static Query next(Random random, int tables) {
        String both = new RandomQueries(random, tables).query();
        return new Query(spelling(both, "$1"), spelling(both, "$2"));
    }

    private static String spelled(String flink, String sqlite) {
        return "{" + flink + "|" + sqlite + "}";
    }

    private static String spelling(String both, String which) {
        String text = INNERMOST_SPELLINGS.matcher(both).replaceAll(which);
        return text.equals(both) ? text : spelling(text, which);
    }

    private String query() {
        From from = from(List.of());
        String value = budget > 0 && random.nextInt(4) == 0 ? scalar(from.columns()) : value(from.columns());
        String test = predicate(from.columns(), List.of(), 1);
        return "SELECT " + pick(from.columns()) + ", " + value + ", CASE WHEN " + test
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
        if (budget > 1 && random.nextInt(5) < 2) {
            text = "(" + derived(outer) + ")";
        } else {
            budget--;
            text = pick(TABLES);
        }
        return new From(text + " " + alias, List.of(alias + ".k", alias + ".v"));
    }

    private String derived(List<String> outer) {
        return switch (random.nextInt(12)) {
            case 0, 1 -> select(outer, 2);
            case 2 -> select(outer, 2).replaceFirst("SELECT", "SELECT DISTINCT");
            case 3, 4 ->
                select(outer, 2)
                        + pick(List.of(" UNION ALL ", " UNION ALL ", " UNION ", " INTERSECT ", " EXCEPT "))
                        + select(outer, 2)
                        + END_OF_UNION;
            case 5 -> bagOperation(select(outer, 2), pick(List.of(" INTERSECT ", " EXCEPT ")), select(outer, 2));
            case 6, 7 -> grouped(outer);
            case 8 -> random.nextBoolean() ? rollup(outer) : unnested(outer);
            case 9 -> "SELECT * FROM (" + select(outer, 2) + ") ORDER BY " + order() + limit(1 + random.nextInt(3));
            default -> topN(outer);
        };
    }

    /** SQLite has no ALL here, but numbering the copies of a row makes a set of a bag. */
    private static String bagOperation(String left, String operator, String right) {
        String numbered = "SELECT k, v, ROW_NUMBER() OVER (PARTITION BY k, v) FROM (";
        return spelled("", "SELECT k, v FROM (" + numbered)
                + left
                + spelled(operator + "ALL ", ")" + operator + numbered)
                + right
                + spelled("", "))");
    }

    private String grouped(List<String> outer) {
        From from = from(outer);
        List<String> own = from.columns();
        String rows = " FROM " + from.text() + where(own, outer);
        if (random.nextInt(4) == 0) {
            // Outside a subquery, a stream has no row for an empty group.
            return "SELECT " + aggregate(own) + " AS k, " + aggregate(own) + " AS v" + rows
                    + (outer.isEmpty() ? spelled("", " HAVING COUNT(*) > 0") : having(own));
        }
        String key = pick(own) + pick(List.of("", "", " + " + pick(own)));
        return "SELECT " + key + " AS k, " + aggregate(own) + " AS v" + rows + " GROUP BY " + key
                + pick(List.of("", "", ", " + pick(own))) + having(own);
    }

    private String having(List<String> own) {
        return random.nextInt(3) == 0 ? " HAVING " + aggregate(own) + pick(List.of(" < 2", " >= 1")) : "";
    }

    private String aggregate(List<String> own) {
        String function = pick(List.of("COUNT", "COUNT", "SUM", "AVG", "MIN", "MAX"));
        String argument = function.equals("COUNT") && random.nextBoolean()
                ? "*"
                : (random.nextInt(4) == 0 ? "DISTINCT " : "") + value(own);
        String filter = random.nextInt(4) == 0 ? " FILTER (WHERE " + comparison(own, List.of()) + ")" : "";
        return spelled("", "CAST(") + function + "(" + argument + ")" + filter + spelled("", " AS INT)");
    }

    private String rollup(List<String> outer) {
        From from = from(outer);
        String key = pick(from.columns());
        String value = aggregate(from.columns());
        String rows = " AS v FROM " + from.text() + where(from.columns(), outer);
        return spelled(
                "SELECT " + key + " AS k, " + value + " + GROUPING(" + key + ")" + rows + " GROUP BY ROLLUP (" + key
                        + ")",
                "SELECT " + key + " AS k, " + value + rows + " GROUP BY " + key + " UNION ALL SELECT NULL, " + value
                        + " + 1" + rows + " HAVING COUNT(*) > 0" + END_OF_UNION);
    }

    private String unnested(List<String> outer) {
        String alias = "t" + aliases++;
        String element = alias + "e.`value`";
        String items = alias + ".k, " + alias + ".v, 1";
        String elements = spelled(
                "UNNEST(ARRAY[" + items + "]) WITH ORDINALITY " + alias + "e (`value`, `key`)",
                "json_each(json_array(" + items + ")) " + alias + "e");
        return "SELECT " + element + " AS k, " + alias + "e.`key`" + spelled("", " + 1") + " AS v FROM ("
                + select(outer, 2) + ") " + alias + pick(List.of(" JOIN ", " LEFT JOIN ")) + elements + " ON "
                + comparison(List.of(element), List.of(alias + ".k", alias + ".v"));
    }

    /** Ordered by all columns, so that it does not matter which of two tied rows wins. */
    private String topN(List<String> outer) {
        String partition = pick(List.of("PARTITION BY k ", "PARTITION BY k ", "PARTITION BY k + v ", ""));
        String range = pick(List.of("n = 1", "n = 1", "n <= 2", "3 > n", "n = 2", "n BETWEEN 2 AND 3", "n IN (1, 3)"));
        return "SELECT k, " + pick(List.of("v", "v", "v + n")) + " AS v FROM (SELECT *, ROW_NUMBER() OVER (" + partition
                + "ORDER BY " + order() + ") AS n FROM (" + select(outer, 2) + ")) WHERE "
                + pick(List.of("", "", "k <> 1 AND ", "v <> 1 AND ")) + range;
    }

    private String order() {
        List<String> directions = List.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST");
        return "v" + pick(directions) + ", k" + pick(directions);
    }

    private String limit(int rows) {
        return " LIMIT " + rows + pick(List.of("", "", " OFFSET 1"));
    }

    private String scalar(List<String> visible) {
        return switch (random.nextInt(6)) {
            case 0 -> "(SELECT k FROM (" + select(visible, 2) + ") ORDER BY " + order() + limit(1) + ")";
            case 1 -> {
                budget--;
                yield "(SELECT v FROM keyed WHERE k = " + value(visible) + ")";
            }
            default -> "(" + total(visible) + ")";
        };
    }

    /** An aggregate without GROUP BY, which as a subquery has a row even where it has no input. */
    private String total(List<String> visible) {
        From from = from(visible);
        List<String> own = from.columns();
        String rows = random.nextBoolean()
                ? where(own, visible)
                : " WHERE " + equality(own, visible) + pick(List.of("", " AND " + comparison(own, List.of())));
        return "SELECT " + aggregate(own) + pick(List.of("", "", " + " + pick(visible))) + " FROM " + from.text() + rows
                + having(own);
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
        return switch (random.nextInt(9)) {
            case 0, 1 -> not + "EXISTS (" + select(visible, 1) + ")";
            case 2, 3 -> value(visible) + " " + not + "IN (" + select(visible, 1) + ")";
            case 4, 5 -> value(visible) + pick(List.of(" = ", " < ", " >= ")) + scalar(visible);
            case 6 -> value(visible) + " " + not + "IN (" + total(visible) + ")";
            case 7 -> "(" + value(visible) + ", " + value(visible) + ") " + not + "IN (" + grouped(visible) + ")";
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
