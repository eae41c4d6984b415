package dev.dovetail.core.expr;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.expr.function.CollectionFunctions;
import dev.dovetail.core.expr.function.MathFunctions;
import dev.dovetail.core.expr.function.Operand;
import dev.dovetail.core.expr.function.SqlFunction;
import dev.dovetail.core.expr.function.StringFunctions;
import dev.dovetail.core.expr.function.TimeFunctions;
import dev.dovetail.core.expr.function.VolatileFunctions;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.type.DataType;
import dev.dovetail.core.type.TypeKind;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link SqlFunction}s. They are indexed on first use, and only a called one's annotation is read. */
final class Functions {
    private static final Map<String, String> ALIASES = Map.of("SUBSTR", "SUBSTRING", "CHARACTER_LENGTH", "CHAR_LENGTH");

    private static final Map<String, List<Method>> OVERLOADS = index(
            StringFunctions.class,
            MathFunctions.class,
            TimeFunctions.class,
            CollectionFunctions.class,
            VolatileFunctions.class);

    /** A bare NULL takes the first of these types that its place accepts. */
    private static final List<DataType> TYPES_FOR_NULL = List.of(
            DataType.STRING,
            DataType.INT,
            DataType.DOUBLE,
            DataType.decimal(1, 0),
            DataType.of(TypeKind.TIMESTAMP, 3),
            DataType.of(TypeKind.TIMESTAMP_LTZ, 3),
            DataType.array(DataType.INT));

    private Functions() {}

    static Expr resolve(Application call) {
        String name = ALIASES.getOrDefault(call.function(), call.function());
        List<Method> overloads = OVERLOADS.get(name);
        if (overloads == null) {
            throw unknown(call);
        }
        Method method = find(overloads, call.types());
        if (method == null) {
            throw call.mismatch(
                    overloads.stream().map(Functions::signature).sorted().collect(joining(" or ", "it takes ", "")));
        }
        SqlFunction declared = declaration(method);
        List<Expr> arguments = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            Operand operand = operand(declared, arguments.size());
            arguments.add(
                    operand.accepts(argument.type().kind()) ? argument : call.cast(argument, typeForNull(operand)));
        }
        DataType type = declared.gives()
                .type(arguments.stream().map(Expr::type).toList())
                .withNullable(declared.canBeNull() || Application.anyNullable(arguments));
        if (hasParameter(method, ZoneId.class)) {
            arguments.add(call.factory().zone());
        }
        return ExprFactory.build(name, arguments, type, call.position());
    }

    /** The method behind a call that {@link #resolve} made. */
    static Method methodOf(Expr.Call call) {
        List<DataType> types =
                SessionZone.without(call.arguments()).stream().map(Expr::type).toList();
        return requireNonNull(find(OVERLOADS.getOrDefault(call.function(), List.of()), types), call.function());
    }

    static boolean isRepeatable(Expr.Call call) {
        return declaration(methodOf(call)).repeatable();
    }

    static boolean canFail(Expr.Call call) {
        return declaration(methodOf(call)).canFail();
    }

    private static @Nullable Method find(List<Method> overloads, List<DataType> types) {
        // Reflection has no fixed order, and a bare NULL fits several overloads.
        for (Method method : overloads.stream()
                .sorted(Comparator.comparing(Method::toString))
                .toList()) {
            SqlFunction declared = declaration(method);
            int count = declared.takes().length;
            boolean fits = types.size() == count || (types.size() > count && hasParameter(method, Slice[].class));
            for (int i = 0; fits && i < types.size(); i++) {
                TypeKind kind = types.get(i).kind();
                fits = kind == TypeKind.NULL || operand(declared, i).accepts(kind);
            }
            if (fits) {
                return method;
            }
        }
        return null;
    }

    private static Operand operand(SqlFunction declared, int index) {
        return declared.takes()[Math.min(index, declared.takes().length - 1)];
    }

    private static DataType typeForNull(Operand operand) {
        return TYPES_FOR_NULL.stream()
                .filter(type -> operand.accepts(type.kind()))
                .findFirst()
                .orElseThrow();
    }

    private static boolean hasParameter(Method method, Class<?> type) {
        return List.of(method.getParameterTypes()).contains(type);
    }

    private static SqlFunction declaration(Method method) {
        return requireNonNull(method.getAnnotation(SqlFunction.class), method.getName());
    }

    private static String signature(Method method) {
        return Stream.of(declaration(method).takes())
                .map(operand -> operand.name().toLowerCase(Locale.ROOT))
                .collect(joining(", ", "(", hasParameter(method, Slice[].class) ? ", ...)" : ")"));
    }

    private static UserException unknown(Application call) {
        Set<String> names = new TreeSet<>(OVERLOADS.keySet());
        names.addAll(ALIASES.keySet());
        names.addAll(List.of(Operators.COALESCE, Operators.IF, Operators.IFNULL, Operators.NULLIF, Operators.MOD));
        return new UserException(
                ErrorCode.UNSUPPORTED,
                call.position(),
                "function " + Messages.quote(call.function()) + " is unknown or not supported yet",
                Messages.suggest(call.function(), names, "docs/expressions.md lists the functions"));
    }

    private static Map<String, List<Method>> index(Class<?>... libraries) {
        Map<String, List<Method>> overloads = new HashMap<>();
        for (Class<?> library : libraries) {
            for (Method method : library.getMethods()) {
                if (method.getDeclaringClass() == library) {
                    overloads
                            .computeIfAbsent(sqlName(method), name -> new ArrayList<>())
                            .add(method);
                }
            }
        }
        return overloads;
    }

    private static String sqlName(Method method) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < method.getName().length(); i++) {
            char letter = method.getName().charAt(i);
            name.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toUpperCase(letter));
        }
        return name.toString();
    }
}
