package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only whole processes show of checkpoints: signals, locks and limits. */
class CheckpointIT {
    private static final int ROWS = 20_000;

    /** Each number waits in the join's state for its partner, which comes 500 rows later. */
    private static final String SQL = """
            SET 'execution.checkpointing.dir' = 'checkpoints';
            SET 'execution.checkpointing.interval' = '50 ms';
            CREATE TABLE ticks (n INT, text STRING) WITH ('connector' = 'datagen', 'rows-per-second' = '%d',
                'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '20500');
            CREATE TABLE kept (n INT, text STRING) WITH ('connector' = 'filesystem', 'path' = 'kept', 'format' = 'csv');
            INSERT INTO kept SELECT a.n, %s FROM ticks a JOIN ticks b ON a.n + 500 = b.n;
            """;

    private static final int SLOW = 200;
    private static final int FAST = 1_000_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void aJobThatIsKilledOrStoppedResumes(String store) throws Exception {
        killStopAndFinish("SET 'state.backend.type' = '" + store + "';");
    }

    @Test
    void aJobOnRedisThatIsKilledOrStoppedResumes() throws Exception {
        try (RedisServer redis = RedisServer.start()) {
            killStopAndFinish(
                    "SET 'state.backend.type' = 'redis'; SET 'dovetail.state.redis.url' = '" + redis.url() + "';");
        }
    }

    private void killStopAndFinish(String settings) throws Exception {
        try (Command killed = Command.run(folder, settings + SQL.formatted(SLOW, "''"))) {
            killed.awaitThat(() -> !numbers().isEmpty());
        }
        String seldom = SQL.formatted(SLOW, "''").replace("50 ms", "1 h");
        try (Command stopped = Command.run(folder, settings + seldom)) {
            stopped.awaitThat(() -> stopped.err().contains("Resumed from checkpoint"));
            int before = numbers().size();
            stopped.awaitThat(() -> !parts(".part-").isEmpty());
            stopped.terminate();
            assertThat(stopped.exitStatus()).as(stopped.err()).isEqualTo(143);
            assertThat(numbers()).as("the last checkpoint has published").hasSizeGreaterThan(before);
        }
        finish(settings + SQL.formatted(FAST, "''"));
    }

    @Test
    void aSecondProcessIsRefusedButMayLook() throws Exception {
        try (Command first = Command.run(folder, SQL.formatted(SLOW, "''"))) {
            first.awaitThat(() -> !numbers().isEmpty());
            try (Command second = new Command(folder, List.of(), "run", "--fresh", "job.sql");
                    Command look = new Command(folder, List.of(), "checkpoints", "checkpoints")) {
                assertThat(second.exitStatus()).isEqualTo(1);
                assertThat(second.err()).contains("checkpoints: another job is using this checkpoint folder");
                assertThat(look.exitStatus()).as(look.err()).isZero();
                assertThat(look.out())
                        .containsPattern("source +ticks: [\\d,]+ rows made")
                        .contains("rows stored");
            }
            int before = numbers().size();
            first.awaitThat(() -> numbers().size() > before);
        }
    }

    /** In the first the text is stored and not written. In the second it is written and not stored. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SUBSTRING(a.text, b.n, 0)                           | cannot write checkpoint
            '%0200d'                                            | cannot write to 'kept'
            """)
    void aFullDiskStopsTheJobWithTheCauseAndARerunIsRight(String text, String message) throws Exception {
        String sql = SQL.formatted(FAST, text.formatted(0)).replace("50 ms", "1 h");
        Files.writeString(folder.resolve("job.sql"), sql);
        try (Command full = Command.withFilesUpTo(1 << 20, folder, "run", "job.sql")) {
            assertThat(full.exitStatus()).isEqualTo(1);
            assertThat(full.err()).contains(message, "File too large").doesNotContain("\tat ");
        }
        assertThat(numbers()).isEmpty();
        finish(sql);
    }

    private void finish(String sql) throws Exception {
        try (Command last = Command.run(folder, sql)) {
            assertThat(last.exitStatus()).as(last.err()).isZero();
            assertThat(last.err()).contains("Resumed from checkpoint");
        }
        assertThat(numbers().equals(IntStream.rangeClosed(1, ROWS).boxed().toList()))
                .as("each row is there once")
                .isTrue();
        assertThat(parts(".part-")).isEmpty();
    }

    private List<File> parts(String prefix) {
        File[] files = folder.resolve("kept").toFile().listFiles((parent, name) -> name.startsWith(prefix));
        return files == null ? List.of() : List.of(files);
    }

    /** Those that are visible, sorted. */
    private List<Integer> numbers() throws IOException {
        List<Integer> numbers = new ArrayList<>();
        for (File part : parts("part-")) {
            Files.readAllLines(part.toPath())
                    .forEach(line -> numbers.add(Integer.valueOf(line.substring(0, line.indexOf(',')))));
        }
        Collections.sort(numbers);
        return numbers;
    }
}
