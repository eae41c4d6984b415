package dev.dovetail.udf;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.types.extraction.ExtractionUtils;
import org.jspecify.annotations.Nullable;

/** Takes apart and builds the objects of a class that Flink treats as a row: a POJO, a record, a tuple. */
final class Pojo {
    private final Class<?> type;
    private final List<Property> properties = new ArrayList<>();
    private final @Nullable Constructor<?> ofAllFields;

    /** A public field is used directly, and any other through its accessors. */
    private record Property(
            Field field, @Nullable Method getter, @Nullable Method setter) {}

    Pojo(Class<?> type, List<String> names) {
        this.type = type;
        for (String name : names) {
            Field field = ExtractionUtils.getStructuredField(type, name);
            boolean direct = ExtractionUtils.isStructuredFieldDirectlyReadable(field);
            properties.add(new Property(
                    field,
                    direct
                            ? null
                            : ExtractionUtils.getStructuredFieldGetter(type, field)
                                    .orElse(null),
                    direct
                            ? null
                            : ExtractionUtils.getStructuredFieldSetter(type, field)
                                    .orElse(null)));
        }
        Class<?>[] classes =
                properties.stream().map(property -> property.field().getType()).toArray(Class<?>[]::new);
        ofAllFields = Stream.of(type.getConstructors())
                .filter(constructor ->
                        ExtractionUtils.isInvokable(ExtractionUtils.Autoboxing.JVM, constructor, classes))
                .findFirst()
                .orElse(null);
    }

    @Nullable
    Object get(Object pojo, int index) throws ReflectiveOperationException {
        Property property = properties.get(index);
        return property.getter() == null
                ? property.field().get(pojo)
                : property.getter().invoke(pojo);
    }

    Object create(@Nullable Object[] values) throws ReflectiveOperationException {
        for (int i = 0; i < values.length; i++) {
            Arguments.checked(properties.get(i).field().getType(), values[i]);
        }
        if (ofAllFields != null) {
            return ofAllFields.newInstance(values);
        }
        Object pojo = type.getConstructor().newInstance();
        for (int i = 0; i < values.length; i++) {
            Property property = properties.get(i);
            if (property.setter() == null) {
                property.field().set(pojo, values[i]);
            } else {
                property.setter().invoke(pojo, values[i]);
            }
        }
        return pojo;
    }
}
