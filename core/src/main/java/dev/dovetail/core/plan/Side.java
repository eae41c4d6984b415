package dev.dovetail.core.plan;

/** One of a join's two inputs. */
public enum Side {
    LEFT,
    RIGHT;

    public Side other() {
        return this == LEFT ? RIGHT : LEFT;
    }
}
