package dev.dovetail.runtime;

/** The moments of the commit protocol, in order. A job may die at any of them. */
public enum CommitPoint {
    /** The sinks are flushed and the state files are written. */
    STATE_WRITTEN,
    MANIFEST_WRITTEN,
    /** Only with a transaction: the checkpoint is pending, and the transaction is still open. */
    PENDING,
    /** Only with a transaction: it has committed, and the checkpoint is still marked pending. */
    TRANSACTION_COMMITTED,
    MARKED_COMMITTED,
    OUTPUT_PUBLISHED,
    /** The store has sent its deferred writes. */
    STATE_PUBLISHED,
    OLD_FILES_DELETED
}
