package dev.dovetail.runtime;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.plan.Join;
import java.util.Collections;
import java.util.Comparator;

/** Turns running out of heap into a message that says where the memory is, and what to set. */
final class MemoryGuard {
    /** Past this share of the heap the job stops by itself, rather than let some library's thread fail first. */
    private static final double MOST_STATE = 0.9;

    private static final long MEGABYTE = 1 << 20;

    private MemoryGuard() {}

    static void check(Metrics metrics) {
        if (stateBytes(metrics) > Runtime.getRuntime().maxMemory() * MOST_STATE) {
            throw explain(metrics);
        }
    }

    static UserException explain(Metrics metrics) {
        long heap = Runtime.getRuntime().maxMemory();
        String moreHeap = moreHeap();
        if (stateBytes(metrics) < heap / 10) {
            return new UserException(
                    ErrorCode.OUT_OF_MEMORY,
                    (String) null,
                    "out of memory, though joins hold only " + stateBytes(metrics) / MEGABYTE + " MB",
                    moreHeap);
        }
        Metrics.JoinMetrics largest =
                Collections.max(metrics.joins(), Comparator.comparingLong(Metrics.JoinMetrics::heapBytes));
        Join join = largest.join();
        String problem =
                "out of memory: " + join.title() + " holds " + largest.left().heapBytes() / MEGABYTE + " MB of "
                        + join.left().name() + " and " + largest.right().heapBytes() / MEGABYTE + " MB of "
                        + join.right().name();
        boolean expires = join.left().ttlMillis() > 0 && join.right().ttlMillis() > 0;
        String ttl = expires ? "shorten" : "let old rows expire with";
        return new UserException(
                ErrorCode.OUT_OF_MEMORY,
                join.position(),
                problem,
                ttl
                        + " 'table.exec.state.ttl' or the STATE_TTL hint, keep state on disk with 'state.backend.type' = 'rocksdb', or "
                        + moreHeap);
    }

    static UserException explainAtStart() {
        return new UserException(
                ErrorCode.OUT_OF_MEMORY,
                (String) null,
                "out of memory while opening the job and loading its state",
                moreHeap());
    }

    private static String moreHeap() {
        long megabytes = Runtime.getRuntime().maxMemory() / MEGABYTE;
        return "give the JVM more than its " + megabytes + " MB, as in JAVA_OPTS=-Xmx" + megabytes * 2 + "m";
    }

    private static long stateBytes(Metrics metrics) {
        return metrics.joins().stream()
                .mapToLong(Metrics.JoinMetrics::heapBytes)
                .sum();
    }
}
