package dev.dovetail.core.connector;

import dev.dovetail.core.error.Notices;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.Map;

/**
 * What the process gives to a running job.
 *
 * @param out standard output, which carries results only; lock it while writing
 * @param err standard error
 * @param environment fills the {@code ${NAME}} references in options
 */
public record Host(
        OutputStream out, OutputStream err, InstantSource clock, Map<String, String> environment, Notices notices) {
    @Override
    public String toString() {
        return "Host"; // the environment holds secrets
    }
}
