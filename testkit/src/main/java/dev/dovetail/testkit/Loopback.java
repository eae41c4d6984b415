package dev.dovetail.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Ports on 127.0.0.1. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** A port that was bound and closed just now, so that nothing listens on it. */
    public static int freePort() {
        return claim(0);
    }

    /** Binds the port, or any port for 0, and frees it again. It fails if something else listens there. */
    @SuppressWarnings("AddressSelection") // the host is a literal address
    static int claim(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(HOST, port));
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot listen on " + address(port) + ": " + e.getMessage(), e);
        }
    }

    public static String address(int port) {
        return HOST + ":" + port;
    }
}
