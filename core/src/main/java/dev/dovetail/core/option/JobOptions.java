package dev.dovetail.core.option;

import java.util.List;

/** The settings that apply to a job as a whole, and so travel in its plan. */
public final class JobOptions {
    /** What people call the job. */
    public static final Option<String> NAME = Option.text("pipeline.name");

    /** Unset: one per core. */
    public static final Option<Long> THREADS = Option.number("dovetail.threads", 1, 1024);

    /** How much of one step's output stays in memory before the rest goes to disk. Unset: a share of the heap. */
    public static final Option<Long> SPILL_THRESHOLD = Option.size("dovetail.spill.threshold");

    /** Unset: the JVM's temporary folder. */
    public static final Option<String> SPILL_DIR = Option.text("dovetail.spill.dir");

    public static final List<Option<?>> ALL = List.of(NAME, THREADS, SPILL_THRESHOLD, SPILL_DIR);

    private JobOptions() {}
}
