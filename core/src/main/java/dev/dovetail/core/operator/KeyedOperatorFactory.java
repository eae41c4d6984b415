package dev.dovetail.core.operator;

import dev.dovetail.core.state.StateBackend;
import java.util.List;

/** A plan's stateful node, compiled: how to key its inputs, and how to make its operators. */
public interface KeyedOperatorFactory {
    /** The indexes of its inputs, in the order in which a step should process them. */
    List<Integer> inputOrder();

    /** An extractor for one thread at a time. */
    KeyExtractor newKeyExtractor(int input);

    KeyedOperator newOperator(StateBackend state, int keyGroup);
}
