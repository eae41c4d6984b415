package dev.dovetail.cli;

import dev.dovetail.api.JobStatus;
import dev.dovetail.api.JoinStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What is said when a job ends: a small table for each join, and the totals. */
final class Summary {
    private record Column(String heading, ToLongFunction<JoinStatus.Rows> figure, boolean shownWhenZero) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("rows in", JoinStatus.Rows::added, true),
            new Column("matched", JoinStatus.Rows::matched, true),
            new Column("still waiting", JoinStatus.Rows::waiting, true),
            new Column("expired unmatched", JoinStatus.Rows::expiredUnmatched, true),
            new Column("NULL key", JoinStatus.Rows::nullKeys, false),
            new Column("failed condition", JoinStatus.Rows::failedCondition, false),
            new Column("repeated key", JoinStatus.Rows::repeated, false),
            new Column("retractions", JoinStatus.Rows::retracted, false),
            new Column("unknown retractions", JoinStatus.Rows::unknownRetractions, false));

    private Summary() {}

    static String of(JobStatus status, Duration elapsed) {
        List<String> lines = new ArrayList<>();
        for (JoinStatus join : status.joins()) {
            lines.add(join.name() + " at " + join.place());
            lines.addAll(table(join));
        }
        status.warningCounts().forEach((what, count) -> lines.add(what + ": " + Figures.count(count)));
        String ending = switch (status.state()) {
            case FINISHED -> "Finished in ";
            case CUT_SHORT -> "Stopped before the end of the input, after ";
            default -> "Stopped after ";
        };
        lines.add(ending + Figures.time(elapsed) + ": " + Figures.count(status.rowsRead()) + " rows read, "
                + Figures.count(status.rowsWritten()) + " written.");
        return String.join("\n", lines);
    }

    private static List<String> table(JoinStatus join) {
        List<StringBuilder> lines = Stream.generate(StringBuilder::new).limit(3).toList();
        appendCells(lines, "-", List.of("", join.left().name(), join.right().name()));
        for (Column column : COLUMNS) {
            long left = column.figure().applyAsLong(join.left());
            long right = column.figure().applyAsLong(join.right());
            if (column.shownWhenZero() || left + right > 0) {
                appendCells(lines, "", List.of(column.heading(), Figures.count(left), Figures.count(right)));
            }
        }
        return lines.stream().map(StringBuilder::toString).toList();
    }

    private static void appendCells(List<StringBuilder> lines, String alignmentFlag, List<String> cells) {
        int width = cells.stream().mapToInt(String::length).max().orElseThrow();
        for (int line = 0; line < lines.size(); line++) {
            lines.get(line).append(String.format("  %" + alignmentFlag + width + "s", cells.get(line)));
        }
    }
}
