package dev.dovetail.sql.setting;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Notices;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.option.Option;
import dev.dovetail.core.option.Options;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Where state is kept and whether it is saved. So far it lives in memory, and there are no checkpoints. */
final class StateSettings {
    private static final Option<Duration> INTERVAL = Option.duration("execution.checkpointing.interval");
    private static final List<Option<String>> STORE = texts("state.backend.type", "state.backend");
    private static final List<Option<String>> FOLDERS = texts(
            "execution.checkpointing.dir",
            "state.checkpoints.dir",
            "execution.state-recovery.path",
            "execution.savepoint.path");

    static final List<Option<?>> ALL = Stream.of(List.of(INTERVAL), STORE, FOLDERS)
            .<Option<?>>flatMap(List::stream)
            .toList();

    private StateSettings() {}

    static void check(Options settings) {
        for (Option<String> store : STORE) {
            if (settings.has(store) && !settings.get(store).strip().equalsIgnoreCase("hashmap")) {
                throw new UserException(
                        ErrorCode.UNSUPPORTED,
                        settings.positionOf(store),
                        "the state store " + settings.shown(store) + " is not supported yet",
                        "set '" + store.key() + "' to 'hashmap', which keeps state in memory");
            }
        }
        for (Option<String> folder : FOLDERS) {
            if (settings.has(folder)) {
                throw new UserException(
                        ErrorCode.UNSUPPORTED,
                        settings.positionOf(folder),
                        "checkpoints are not supported yet",
                        "remove '" + folder.key() + "' to run without them");
            }
        }
    }

    static void report(Options settings, Notices notices) {
        if (settings.has(INTERVAL)) {
            notices.warn("'" + INTERVAL.key() + "' is set, but no checkpoints are taken: "
                    + "a job that is started again begins with no state");
        }
    }

    private static List<Option<String>> texts(String... keys) {
        return Stream.of(keys).map(Option::text).toList();
    }
}
