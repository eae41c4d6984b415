package dev.dovetail.sql.logical;

import java.util.List;

/** How a rank sorts: by the values of some columns, and then by arrival. */
record RankOrder(List<Ordering> keys, boolean newestFirst) {
    static RankOrder of(Rel.Rank rank, Symbols symbols) {
        List<Ordering> order = rank.order();
        Rel input = rank.input().rel();
        for (int i = 0; i < order.size(); i++) {
            Ordering key = order.get(i);
            if (symbols.isProcessingTime(key.value())) {
                // No two rows arrive at once, so later keys decide nothing. A time that was taken before a join is
                // compared like any value.
                return new RankOrder(
                        order.subList(0, symbols.isTimeIn(input, key.value()) ? i : i + 1), key.descending());
            }
        }
        boolean keepsLatestEvent = rank.range().equals(RowRange.FIRST)
                && order.size() == 1
                && order.get(0).descending()
                && symbols.isTimeIn(input, order.get(0).value());
        return new RankOrder(order, keepsLatestEvent);
    }
}
