package dev.dovetail.core.operator;

/** A value for each {@link Counter}. Not safe to share between threads. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would box on the row path
public final class Counters {
    private final long[] values = new long[Counter.values().length];

    public long get(Counter counter) {
        return values[counter.ordinal()];
    }

    public void add(Counter counter, long amount) {
        values[counter.ordinal()] += amount;
    }

    public void addAll(Counters other) {
        for (int i = 0; i < values.length; i++) {
            values[i] += other.values[i];
        }
    }
}
