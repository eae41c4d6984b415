package dev.dovetail.api;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import dev.dovetail.core.udf.FunctionLoader;
import dev.dovetail.core.udf.UserFunction;

/** Refuses users' functions. */
final class NoFunctions implements FunctionLoader {
    @Override
    public void addJar(String location, Position position) {
        throw new UserException(ErrorCode.UNSUPPORTED, position, "a jar is not supported yet", null);
    }

    @Override
    public UserFunction load(String name, String className, Position position) {
        throw new UserException(ErrorCode.UNSUPPORTED, position, "a user's function is not supported yet", null);
    }
}
