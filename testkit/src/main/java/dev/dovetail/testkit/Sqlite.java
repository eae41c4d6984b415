package dev.dovetail.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** An independent database for {@link RandomQueries}. The caller brings the JDBC driver. */
public final class Sqlite {
    private Sqlite() {}

    /** Runs a query over tables of two whole numbers, k and v. The result holds Longs and nulls. */
    public static List<List<Object>> rows(String query, Map<String, List<List<Object>>> tables) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            for (Map.Entry<String, List<List<Object>>> table : tables.entrySet()) {
                statement.execute("CREATE TABLE " + table.getKey() + " (k INT, v INT)");
                for (List<Object> row : table.getValue()) {
                    statement.execute(
                            "INSERT INTO " + table.getKey() + " VALUES (" + row.get(0) + ", " + row.get(1) + ")");
                }
            }
            try (ResultSet result = statement.executeQuery(query)) {
                return all(result);
            }
        }
    }

    private static List<List<Object>> all(ResultSet result) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            Object[] row = new Object[result.getMetaData().getColumnCount()];
            for (int i = 0; i < row.length; i++) {
                long value = result.getLong(i + 1);
                if (!result.wasNull()) {
                    row[i] = value;
                }
            }
            rows.add(Arrays.asList(row));
        }
        return rows;
    }
}
