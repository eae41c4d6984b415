package dev.dovetail.core.expr.function;

import static dev.dovetail.core.expr.function.Operand.COLLECTION;
import static dev.dovetail.core.expr.function.Result.INT;

import dev.dovetail.core.expr.runtime.CallSite;
import dev.dovetail.core.row.Elements;
import dev.dovetail.core.row.Slice;

/** Functions on arrays and maps. */
public final class CollectionFunctions {
    private CollectionFunctions() {}

    @SqlFunction(takes = COLLECTION, gives = INT)
    public static long cardinality(CallSite site, Slice collection) {
        return Elements.count(collection) / site.argumentType(0).fields().size();
    }
}
