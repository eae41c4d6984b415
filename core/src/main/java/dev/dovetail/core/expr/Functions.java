package dev.dovetail.core.expr;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.plan.Expr;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.UserException;

/** Finds named functions. */
final class Functions {
    private Functions() {}

    static Expr resolve(Application call) {
        throw new UserException(
                ErrorCode.UNSUPPORTED,
                call.position(),
                "function " + Messages.quote(call.function()) + " is unknown or not supported yet",
                null);
    }
}
