package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** An HTTP response, and how much of it is delivered to the client. */
record RawHttpResponse(int status, Map<String, String> headers, HttpBody body, Delivery delivery) {
    /** How the response is sent. The HALF modes send nothing if the response has no body. */
    enum Delivery {
        COMPLETE,
        HALF_THEN_CLOSE,
        HALF_THEN_HANG,
        CLOSE,
        HANG,
        /** Accepts a {@code CONNECT} request, and relays the connection to the requested port on loopback. */
        TUNNEL
    }

    static RawHttpResponse empty(int status) {
        return new RawHttpResponse(
                status, HttpConnection.copyHeaders(Map.of("Content-Length", "0")), HttpBody.empty(), Delivery.COMPLETE);
    }

    static RawHttpResponse ofText(int status, String type, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        var headers = Map.of("Content-Type", type, "Content-Length", Integer.toString(bytes.length));
        return new RawHttpResponse(status, HttpConnection.copyHeaders(headers), HttpBody.of(bytes), Delivery.COMPLETE);
    }

    static RawHttpResponse ofJson(int status, Object value) {
        return ofText(status, "application/json;charset=utf-8", Json.write(value));
    }

    /** Sets a header, and returns this response. */
    RawHttpResponse withHeader(String name, String value) {
        headers.put(name, value);
        return this;
    }

    RawHttpResponse withDelivery(Delivery newDelivery) {
        return new RawHttpResponse(status, headers, body, newDelivery);
    }
}
