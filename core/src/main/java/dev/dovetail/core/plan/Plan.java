package dev.dovetail.core.plan;

import dev.dovetail.core.option.JobOptions;
import dev.dovetail.core.option.Options;
import java.util.List;

/**
 * One job: queries that run together, each into a sink. Equal subtrees are computed once.
 *
 * @param settings the {@link JobOptions} that the script set
 */
public record Plan(List<Insert> inserts, Options settings) {
    public Plan {
        inserts = List.copyOf(inserts);
    }
}
