package dev.dovetail.api;

import static java.util.Objects.requireNonNull;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.option.JobOptions;
import dev.dovetail.core.option.Options;
import dev.dovetail.runtime.checkpoint.FolderReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/**
 * The way in.
 *
 * <pre>{@code
 * try (Job job = Dovetail.script(sql).onChange("wide", System.out::println).start()) {
 *     job.input("orders").insert(1L, "Ann");
 *     job.flush();
 * }
 * }</pre>
 */
public final class Dovetail {
    private Dovetail() {}

    /** A script given as text. Errors call it {@code script}. */
    public static Script script(String sql) {
        return new Script("script", sql);
    }

    /**
     * A script in a UTF-8 file.
     *
     * @throws DovetailException if the file cannot be read
     */
    public static Script script(Path file) {
        try {
            return new Script(file.toString(), Files.readString(file));
        } catch (IOException e) {
            String reason = e instanceof NoSuchFileException
                    ? "there is no such file"
                    : e instanceof AccessDeniedException
                            ? "permission is denied"
                            : e instanceof CharacterCodingException ? "it is not UTF-8 text" : e.getMessage();
            throw new DovetailException(
                    new UserException(ErrorCode.UNAVAILABLE, file.toString(), "cannot read the script: " + reason, null)
                            .causedBy(e));
        }
    }

    /**
     * Checks a checkpoint folder's files, and describes for people what it holds. It changes nothing.
     *
     * @param folder a path or a {@code file:} URI, as in {@code 'execution.checkpointing.dir'}
     * @throws DovetailException if there is no such folder, or a file is damaged
     */
    public static String describeCheckpoints(String folder) {
        Options options = Options.ofText(Map.of(JobOptions.CHECKPOINT_DIR.key(), folder), Position.of("checkpoints"));
        return DovetailException.translating(() -> FolderReport.of(options.get(JobOptions.CHECKPOINT_DIR)));
    }

    public static String version() {
        Properties build = new Properties();
        try (InputStream in = requireNonNull(Dovetail.class.getResourceAsStream("build.properties"))) {
            build.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return requireNonNull(build.getProperty("version"));
    }
}
