package dev.lakeferry.testkit.azure;

import java.io.IOException;

/** Handles requests and must be thread-safe. An {@link IOException} closes the client connection. */
@FunctionalInterface
interface Handler {
    RawHttpResponse handle(RawHttpRequest rawRequest) throws IOException, InterruptedException;
}
