package dev.dovetail.core.expr.json;

import java.util.Arrays;

/** A reusable list of the values that a path has reached. */
public final class Selection {
    private int[] values = new int[8];
    private int size;

    public int size() {
        return size;
    }

    public int get(int index) {
        return values[index];
    }

    void clear() {
        size = 0;
    }

    void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    /** Adds the elements of an array, or the contents of an object's members. */
    void addChildren(JsonDocument document, int parent) {
        int name = document.isObject(parent) ? 1 : 0;
        for (int child = parent + 1; child < document.after(parent); child = document.after(child + name)) {
            add(child + name);
        }
    }
}
