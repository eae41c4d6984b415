package dev.dovetail.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of a script through the launcher, in a process of its own. It reads that process's memory from Linux's /proc. */
final class Launch {
    private static final Pattern WRITTEN = Pattern.compile("([\\d,]+) written");

    private final Process process;
    private final Path messages;
    private final long startedNanos = System.nanoTime();

    /** Must be called from the project's root. The script runs in the folder. */
    Launch(Path folder, String javaOptions, String sql) throws IOException {
        messages = folder.resolve("messages");
        Path script = Files.writeString(folder.resolve("job.sql"), sql);
        ProcessBuilder builder = new ProcessBuilder(
                Path.of("dovetail").toAbsolutePath().toString(), "run", "--fresh", script.toString());
        builder.environment().put("JAVA_OPTS", javaOptions);
        process = builder.directory(folder.toFile())
                .redirectError(messages.toFile())
                .start();
    }

    /** Waits this long, or until the job ends, and gives the most megabytes that were resident meanwhile. */
    long watch(Duration time) throws InterruptedException {
        long peak = 0;
        long end = System.nanoTime() + time.toNanos();
        while (System.nanoTime() < end && !process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, residentMegabytes());
        }
        return peak;
    }

    private long residentMegabytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
            return lines.filter(line -> line.startsWith("VmRSS:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                    .sum();
        } catch (IOException | UncheckedIOException justEnded) {
            return 0;
        }
    }

    void stop() {
        process.destroy();
    }

    /** Waits for the job, which must succeed, and gives the rows that it wrote. */
    long finish() throws IOException, InterruptedException {
        int status = process.waitFor();
        String said = Files.readString(messages);
        Matcher written = WRITTEN.matcher(said);
        if (status != 0 || !written.find()) {
            throw new IllegalStateException("the job failed: " + said);
        }
        return Long.parseLong(written.group(1).replace(",", ""));
    }

    /** As {@link #finish}, for a job that must write so many rows. Gives the seconds since its launch. */
    double finishWith(long rows) throws IOException, InterruptedException {
        long written = finish();
        if (written != rows) {
            throw new IllegalStateException("the job wrote " + written + " rows, not " + rows);
        }
        return (System.nanoTime() - startedNanos) / 1e9;
    }
}
