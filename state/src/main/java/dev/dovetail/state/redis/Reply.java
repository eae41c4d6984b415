package dev.dovetail.state.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array that Redis has sent. */
record Reply(List<?> items) {
    int size() {
        return items.size();
    }

    Reply array(int index) {
        return new Reply((List<?>) items.get(index));
    }

    byte @Nullable [] bytes(int index) {
        return (byte[]) items.get(index);
    }

    String text(int index) {
        return new String((byte[]) items.get(index), UTF_8);
    }

    long number(int index) {
        return (Long) items.get(index);
    }

    List<String> texts() {
        return IntStream.range(0, size()).mapToObj(this::text).toList();
    }
}
