package dev.dovetail.core.format;

/** A format that is set up to write one table. Safe to share between threads. */
public interface WriteFormat {
    /** An encoder for one thread at a time. */
    Encoder newEncoder(Framing framing);
}
