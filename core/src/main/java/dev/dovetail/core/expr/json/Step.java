package dev.dovetail.core.expr.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** One step of a path, from a value to some of those within it. */
sealed interface Step {
    void follow(JsonDocument document, int value, Selection reached);

    /** Whether the step can reach several values, which makes the path's result an array of them. */
    default boolean fansOut() {
        return true;
    }

    /** {@code .name} or {@code ['name']}. */
    final class Member implements Step {
        private final byte[] name;

        Member(String name) {
            this.name = name.getBytes(UTF_8);
        }

        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            int found = document.isObject(value) ? document.member(value, name) : -1;
            if (found >= 0) {
                reached.add(found);
            }
        }

        @Override
        public boolean fansOut() {
            return false;
        }
    }

    /** {@code [0]} or {@code [0, -1]}. A negative index counts from the end. */
    record Indexes(List<Integer> indexes) implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            for (int i = 0; i < indexes.size(); i++) {
                int index = indexes.get(i);
                addElements(document, value, index, index == -1 ? Integer.MAX_VALUE : index + 1, reached);
            }
        }

        @Override
        public boolean fansOut() {
            return indexes.size() > 1;
        }
    }

    /** {@code [from:until]}. */
    record Range(int from, int until) implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            addElements(document, value, from, until, reached);
        }
    }

    /** {@code .*} or {@code [*]}. */
    record Children() implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            reached.addChildren(document, value);
        }
    }

    /** {@code ..}: another step, from the value and from all those within it. */
    record Anywhere(Step step) implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            for (int within = value; within < document.after(value); within++) {
                step.follow(document, within, reached);
            }
        }
    }

    /** {@code [?(...)]}: the elements that pass all the tests of one alternative. An object is itself tested. */
    record Filter(List<List<FilterTest>> alternatives) implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            int first = document.isObject(value) ? value : value + 1;
            for (int candidate = first; candidate < document.after(value); candidate = document.after(candidate)) {
                if (admits(document, candidate)) {
                    reached.add(candidate);
                }
            }
        }

        private boolean admits(JsonDocument document, int value) {
            return alternatives.stream()
                    .anyMatch(tests -> tests.stream().allMatch(test -> test.holds(document, value)));
        }
    }

    /** {@code .length()}, which ends a path that does not fan out. */
    record Length() implements Step {
        @Override
        public void follow(JsonDocument document, int value, Selection reached) {
            if (!document.isScalar(value)) {
                reached.add(document.extraNumber(document.childCount(value) / (document.isObject(value) ? 2 : 1)));
            }
        }

        @Override
        public boolean fansOut() {
            return false;
        }
    }

    private static void addElements(JsonDocument document, int array, int from, int until, Selection reached) {
        if (!document.isArray(array)) {
            return;
        }
        int count = from < 0 || until < 0 ? document.childCount(array) : 0;
        int first = from < 0 ? count + from : from;
        int end = until < 0 ? count + until : until;
        int child = array + 1;
        for (int index = 0; index < end && child < document.after(array); index++) {
            if (index >= first) {
                reached.add(child);
            }
            child = document.after(child);
        }
    }
}
