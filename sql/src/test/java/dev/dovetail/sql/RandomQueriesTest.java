package dev.dovetail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.plan.Plan;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The binder and every rewrite keep a query's meaning: its plan gives the rows that SQLite gives. */
class RandomQueriesTest {
    private static final String TABLES = """
            CREATE TABLE plain (k INT, v INT) WITH ('connector' = 'fake');
            CREATE TABLE wide (k BIGINT, v INT NOT NULL) WITH ('connector' = 'fake');
            CREATE TABLE keyed (k INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('connector' = 'fake');
            CREATE TABLE paired (k INT, v INT, PRIMARY KEY (k, v) NOT ENFORCED) WITH ('connector' = 'fake');
            """;

    @Property(tries = 1000, seed = "1", shrinking = ShrinkingMode.OFF)
    void plansGiveTheRowsOfAnIndependentDatabase(@ForAll long seed) throws SQLException {
        Random random = new Random(seed);
        String query = new RandomQueries(random).query();
        Map<String, List<List<Object>>> tables = new TreeMap<>();
        RandomQueries.TABLES.forEach(table -> tables.put(table, rows(table, random)));
        try {
            Plan plan = ((Action.Run) new Planning().bare(TABLES + query).get(0)).plan();
            assertThat(counted(new NaiveRun(tables).rows(plan.inserts().get(0).input())))
                    .as(() -> Explain.of(plan))
                    .isEqualTo(counted(inSqlite(query, tables)));
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(query + "\nover " + tables, e);
        }
    }

    private static List<List<Object>> rows(String table, Random random) {
        Map<Object, List<Object>> byKey = new LinkedHashMap<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            Long k = number(random, table.equals("plain") || table.equals("wide"));
            List<Object> row = Arrays.asList(k, number(random, table.equals("plain") || table.equals("keyed")));
            byKey.put(table.equals("keyed") ? k : table.equals("paired") ? row : i, row);
        }
        return List.copyOf(byKey.values());
    }

    private static Long number(Random random, boolean nullable) {
        return nullable && random.nextInt(4) == 0 ? null : (long) random.nextInt(3);
    }

    private static List<List<Object>> inSqlite(String query, Map<String, List<List<Object>>> tables)
            throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            for (Map.Entry<String, List<List<Object>>> table : tables.entrySet()) {
                statement.execute("CREATE TABLE " + table.getKey() + " (k INT, v INT)");
                for (List<Object> row : table.getValue()) {
                    statement.execute(
                            "INSERT INTO " + table.getKey() + " VALUES (" + row.get(0) + ", " + row.get(1) + ")");
                }
            }
            List<List<Object>> rows = new ArrayList<>();
            // SQLite gives wrong rows when it flattens a union that holds a RIGHT JOIN. An OFFSET stops the flattening.
            try (ResultSet result =
                    statement.executeQuery(query.replace(RandomQueries.END_OF_UNION, " LIMIT -1 OFFSET 0"))) {
                while (result.next()) {
                    rows.add(Arrays.asList(result.getObject(1), result.getObject(2), result.getObject(3)));
                }
            }
            return rows;
        }
    }

    private static Map<String, Long> counted(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(Object::toString, TreeMap::new, Collectors.counting()));
    }
}
