package dev.dovetail.connectors.file;

import java.util.ArrayDeque;
import java.util.Deque;

/** The buffers of one reader's chunks, reused because fresh memory is slow to touch. Safe to share between threads. */
final class BufferPool {
    private final int size;
    private final Deque<byte[]> free = new ArrayDeque<>();

    BufferPool(int size) {
        this.size = size;
    }

    synchronized byte[] take() {
        byte[] buffer = free.pollFirst();
        return buffer == null ? new byte[size] : buffer;
    }

    /** Takes a buffer back. One of another size is left to the collector. */
    synchronized void give(byte[] buffer) {
        if (buffer.length == size) {
            free.addFirst(buffer);
        }
    }

    synchronized void clear() {
        free.clear();
    }
}
