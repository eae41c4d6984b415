package dev.dovetail.sql.logical;

/** The passes over a logical tree, in their order. */
public final class Rewrites {
    private Rewrites() {}

    public static Rel apply(Rel rel, Symbols symbols) {
        Rel rewritten = FilterPushDown.apply(CrossProductAvoidance.apply(FilterPushDown.apply(rel)));
        new IntervalJoinCheck(symbols).check(rewritten);
        return rewritten;
    }
}
