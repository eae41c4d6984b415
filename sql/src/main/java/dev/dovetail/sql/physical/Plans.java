package dev.dovetail.sql.physical;

import dev.dovetail.core.option.Options;
import dev.dovetail.core.plan.Insert;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the statements of one job together. */
public final class Plans {
    private Plans() {}

    public static Plan of(List<Insert> inserts, @Nullable ExpiredRowsTable expired, Options settings) {
        ScanSharing sharing = new ScanSharing(inserts);
        Lifetimes lifetimes = new Lifetimes(inserts);
        List<Insert> all = inserts.stream()
                .map(insert -> new Insert(
                        OneToMany.apply(CalcMerging.apply(sharing.apply(lifetimes.apply(insert.input())))),
                        insert.target()))
                .collect(Collectors.toCollection(ArrayList::new));
        Insert report = expired == null ? null : expired.fedBy(all);
        if (report != null) {
            all.add(report);
        }
        return new Plan(all, settings);
    }
}
