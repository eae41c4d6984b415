package dev.dovetail.core.operator;

import dev.dovetail.core.plan.ExpiredRows;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.KeyedBatch;

/**
 * A stateful operator's work on one key group. It touches only its stores and its output, and is told the time.
 *
 * <p>In a step the runtime calls {@link #advanceTo}, and then for each input in its {@link KeyedOperatorFactory#inputOrder
 * order} {@link #process} for each batch, followed once in the job's life by {@link #endInput}.
 */
public interface KeyedOperator {
    /**
     * Sets the wall-clock time, which never goes back, and lets go of what has expired by then.
     *
     * @param expired takes {@link ExpiredRows}, if the plan reads them
     */
    void advanceTo(long nowMillis, ChangeConsumer expired);

    /** Until this time, the operator need not be run without input. */
    long nextDeadline();

    void process(int input, KeyedBatch batch, ChangeConsumer out);

    /** Ends a step in which it was run. It must not use its stores here. */
    default void endStep(ChangeConsumer out) {}

    /** Says that the input will send no more. */
    void endInput(int input);

    Counters counters(int input);

    /** The heap that its state for an input holds. */
    long heapBytes(int input);
}
