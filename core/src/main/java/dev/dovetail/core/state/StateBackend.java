package dev.dovetail.core.state;

/** Where a job keeps its state. */
public interface StateBackend extends AutoCloseable {
    /** One key group's part of a table. It is opened once, and used by one thread at a time. */
    RowStore open(StateTable table, int keyGroup);

    @Override
    void close();
}
