package dev.dovetail.core.expr.function;

import static dev.dovetail.core.expr.function.Operand.ANY;
import static dev.dovetail.core.expr.function.Operand.STRING;
import static dev.dovetail.core.expr.function.Operand.T;
import static dev.dovetail.core.expr.function.Result.LIKE_LAST;
import static dev.dovetail.core.expr.function.Result.TRUTH;

import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.expr.json.JsonDocument;
import dev.dovetail.core.expr.json.JsonPath;
import dev.dovetail.core.expr.json.JsonPath.Outcome;
import dev.dovetail.core.expr.json.JsonWriting;
import dev.dovetail.core.expr.json.Selection;
import dev.dovetail.core.expr.runtime.CallSite;
import dev.dovetail.core.expr.runtime.Keyword;
import dev.dovetail.core.expr.runtime.Parsing;
import dev.dovetail.core.expr.runtime.Representations;
import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Slice;
import dev.dovetail.core.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Functions that look into JSON text. */
public final class JsonFunctions {
    private static final Slice EMPTY_ARRAY = Slice.of(new byte[] {'[', ']'});
    private static final Slice EMPTY_OBJECT = Slice.of(new byte[] {'{', '}'});

    /** What ON EMPTY or ON ERROR asks for. */
    public enum Fallback implements Keyword {
        NULL,
        UNKNOWN,
        TRUE,
        FALSE,
        DEFAULT,
        EMPTY_ARRAY,
        EMPTY_OBJECT,
        ERROR;

        @Override
        public boolean canFail() {
            return this == ERROR;
        }
    }

    /** Whether JSON_QUERY puts its result in an array. */
    public enum Wrapper implements Keyword {
        WITHOUT_ARRAY,
        WITH_CONDITIONAL_ARRAY,
        WITH_UNCONDITIONAL_ARRAY
    }

    /** What IS JSON asks for. */
    public enum Shape implements Keyword {
        VALUE,
        SCALAR,
        ARRAY,
        OBJECT
    }

    private JsonFunctions() {}

    @SqlFunction(
            takes = {STRING, STRING},
            gives = TRUTH,
            takesNullFrom = 1)
    public static boolean isJson(JsonDocument document, Shape shape, @Nullable Slice json) {
        return json != null
                && document.load(json)
                && switch (shape) {
                    case VALUE -> true;
                    case SCALAR -> document.isScalar(JsonDocument.ROOT);
                    case ARRAY -> document.isArray(JsonDocument.ROOT);
                    case OBJECT -> document.isObject(JsonDocument.ROOT);
                };
    }

    @SqlFunction(
            takes = {STRING, STRING, STRING},
            gives = TRUTH,
            canBeNull = true)
    public static boolean jsonExists(
            CallSite site, JsonDocument document, Slice json, JsonPath path, Fallback onError) {
        Outcome outcome = path.select(document, json);
        if (outcome != Outcome.ERROR) {
            return outcome != Outcome.EMPTY;
        } else if (onError == Fallback.ERROR) {
            throw failure(site, document, json, "value");
        } else if (onError == Fallback.UNKNOWN) {
            site.giveNull();
        }
        return onError == Fallback.TRUE;
    }

    /** The two defaults have the type to return, and are NULL unless their clause says DEFAULT. */
    @SqlFunction(
            takes = {STRING, STRING, STRING, STRING, T, T},
            gives = LIKE_LAST,
            takesNullFrom = 4,
            canBeNull = true)
    public static @Nullable Slice jsonValue(
            CallSite site,
            JsonDocument document,
            Slice json,
            JsonPath path,
            Fallback onEmpty,
            Fallback onError,
            @Nullable Slice ifEmpty,
            @Nullable Slice ifError) {
        Outcome outcome = path.select(document, json);
        if (outcome == Outcome.VALUE && document.isScalar(path.reached().get(0))) {
            JsonWriting.text(document, path.reached().get(0), site.begin());
            Slice result = convert(site, site.finish());
            if (result != null) {
                return result;
            }
            outcome = Outcome.ERROR;
        }
        boolean empty = outcome != Outcome.ERROR && path.miss() == Outcome.EMPTY;
        if ((empty ? onEmpty : onError) == Fallback.ERROR) {
            throw failure(site, document, json, site.type().withNullable(true).toString());
        }
        return empty ? ifEmpty : ifError;
    }

    /** As a cast would, but null for text that cannot be read. */
    private static @Nullable Slice convert(CallSite site, Slice text) {
        try {
            return switch (site.type().kind()) {
                case BOOLEAN -> Representations.toBytes(site, Parsing.toBoolean(site, text));
                case INT -> Representations.toBytes(site, Parsing.toInteger(site, text, Integer.MAX_VALUE));
                case DOUBLE -> Representations.toBytes(site, Parsing.toApproximate(site, text));
                default -> text;
            };
        } catch (UserException e) {
            site.count("JSON values of the wrong type", e.problem());
            return null;
        }
    }

    /** The last argument is a NULL of the type to return: a string, or an array of strings. */
    @SqlFunction(
            takes = {STRING, STRING, STRING, STRING, STRING, ANY},
            gives = LIKE_LAST,
            takesNullFrom = 5,
            canBeNull = true)
    public static @Nullable Slice jsonQuery(
            CallSite site,
            JsonDocument document,
            ArrayBuilder elements,
            Slice json,
            JsonPath path,
            Wrapper wrapper,
            Fallback onEmpty,
            Fallback onError,
            @Nullable Slice none) {
        Outcome outcome = path.select(document, json);
        boolean asArray = site.type().kind() == TypeKind.ARRAY;
        if (outcome == Outcome.VALUE || outcome == Outcome.LIST) {
            boolean list = outcome == Outcome.LIST;
            boolean array = list || document.isArray(path.reached().get(0));
            boolean wrap = wrapper == Wrapper.WITH_UNCONDITIONAL_ARRAY
                    || (wrapper == Wrapper.WITH_CONDITIONAL_ARRAY && !array);
            if (asArray && (wrap || array)) {
                return toArray(site, document, elements.begin(), path, list, wrap);
            } else if (!asArray
                    && (wrap || list || !document.isScalar(path.reached().get(0)))) {
                return toText(site, document, path.reached(), (list ? 1 : 0) + (wrap ? 1 : 0));
            }
            outcome = path.miss();
        }
        return switch (outcome == Outcome.EMPTY ? onEmpty : onError) {
            case ERROR -> throw failure(site, document, json, asArray ? "array" : "array or object");
            case EMPTY_ARRAY -> asArray ? elements.begin().finish(site) : EMPTY_ARRAY;
            case EMPTY_OBJECT -> asArray ? none : EMPTY_OBJECT;
            default -> none;
        };
    }

    private static Slice toText(CallSite site, JsonDocument document, Selection values, int brackets) {
        ByteWriter out = site.begin();
        for (int i = 0; i < brackets; i++) {
            out.writeByte('[');
        }
        for (int i = 0; i < values.size(); i++) {
            JsonWriting.separate(i > 0, out);
            JsonWriting.copy(document, values.get(i), out);
        }
        for (int i = 0; i < brackets; i++) {
            out.writeByte(']');
        }
        return site.finish();
    }

    private static Slice toArray(
            CallSite site, JsonDocument document, ArrayBuilder elements, JsonPath path, boolean list, boolean wrap) {
        if (list && wrap) {
            return elements.add(toText(site, document, path.reached(), 1)).finish(site);
        } else if (!list && !wrap) {
            path.openArray(document);
        }
        for (int i = 0; i < path.reached().size(); i++) {
            int value = path.reached().get(i);
            JsonWriting.text(document, value, site.begin());
            elements.add(document.isNull(value) ? null : site.finish());
        }
        return elements.finish(site);
    }

    private static UserException failure(CallSite site, JsonDocument document, Slice json, String wanted) {
        String shown = Messages.quote(json.decodeUtf8());
        return site.failure(
                document.load(json) ? "the path leads to no " + wanted + " in " + shown : shown + " is not JSON",
                "without ERROR ON EMPTY and ERROR ON ERROR, the job goes on");
    }
}
