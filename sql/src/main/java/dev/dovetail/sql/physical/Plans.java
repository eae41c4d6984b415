package dev.dovetail.sql.physical;

import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.Insert;
import dev.dovetail.core.plan.Plan;
import java.util.List;

/** Puts the statements of one job together. */
public final class Plans {
    private Plans() {}

    public static Plan of(List<Insert> inserts, Options settings) {
        ScanSharing sharing = new ScanSharing(inserts);
        return new Plan(
                inserts.stream()
                        .map(insert -> new Insert(
                                OneToMany.apply(CalcMerging.apply(sharing.apply(insert.input()))), insert.target()))
                        .toList(),
                settings);
    }
}
