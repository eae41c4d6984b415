package dev.dovetail.core.expr.json;

import dev.dovetail.core.expr.runtime.Prepared;
import dev.dovetail.core.row.Slice;
import java.util.List;

/** A compiled path, and the values that it last reached. */
public final class JsonPath implements Prepared {
    /** What a path leads to. As in Flink, a JSON null is as good as nothing. */
    public enum Outcome {
        /** One value. */
        VALUE,
        /** Any number of values, which stand for an array of them. */
        LIST,
        EMPTY,
        ERROR
    }

    private final Step[] steps;
    private final boolean lax;
    private final boolean fansOut;
    private Selection reached = new Selection();
    private Selection spare = new Selection();
    private boolean lostBeforeFanOut;

    JsonPath(List<Step> steps, boolean lax) {
        this.steps = steps.toArray(Step[]::new);
        this.lax = lax;
        fansOut = steps.stream().anyMatch(Step::fansOut);
    }

    public static JsonPath of(String text) {
        return PathParser.parse(text);
    }

    public Outcome select(JsonDocument document, Slice json) {
        if (!document.load(json)) {
            return miss();
        }
        follow(document, JsonDocument.ROOT);
        if (fansOut) {
            return lostBeforeFanOut && !lax ? Outcome.ERROR : Outcome.LIST;
        }
        return reached.size() == 0 || document.isNull(reached.get(0)) ? miss() : Outcome.VALUE;
    }

    /** The outcome when nothing is there, or nothing of the kind that is wanted. */
    public Outcome miss() {
        return lax ? Outcome.EMPTY : Outcome.ERROR;
    }

    public Selection reached() {
        return reached;
    }

    /** Puts the elements of the one array that was reached in its place. */
    public void openArray(JsonDocument document) {
        int array = reached.get(0);
        reached.clear();
        reached.addChildren(document, array);
    }

    Selection follow(JsonDocument document, int start) {
        reached.clear();
        reached.add(start);
        boolean fannedOut = false;
        lostBeforeFanOut = false;
        for (Step step : steps) {
            Selection next = spare;
            next.clear();
            for (int i = 0; i < reached.size(); i++) {
                step.follow(document, reached.get(i), next);
            }
            spare = reached;
            reached = next;
            fannedOut |= step.fansOut();
            lostBeforeFanOut |= !fannedOut && next.size() == 0;
        }
        return reached;
    }
}
