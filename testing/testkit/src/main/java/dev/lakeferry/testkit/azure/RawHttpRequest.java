package dev.lakeferry.testkit.azure;

import java.util.LinkedHashMap;
import java.util.Map;

/** An HTTP request in wire form, with an encoded path and query and an unread body. */
record RawHttpRequest(String method, String rawPath, String rawQuery, Map<String, String> headers, HttpBody body) {
    Request decodeRequest() {
        return new Request(method, UrlEncoding.decodePath(rawPath), UrlEncoding.decodePairs(rawQuery), headers);
    }

    String getRequestTarget() {
        return rawQuery.isEmpty() ? rawPath : rawPath + "?" + rawQuery;
    }

    /** Sets a query parameter, or drops it if the value is empty. A valid Shared Key signature stays valid. */
    RawHttpRequest withParameter(String name, String value) {
        var query = new LinkedHashMap<>(UrlEncoding.decodePairs(rawQuery));
        query.compute(name, (_, _) -> value.isEmpty() ? null : value);
        var changed = new RawHttpRequest(
                method, rawPath, UrlEncoding.encodePairs(query), HttpConnection.copyHeaders(headers), body);
        if (SharedKey.isValid(this)) {
            SharedKey.computeAuthorization(changed).ifPresent(signed -> changed.headers.put("Authorization", signed));
        }
        return changed;
    }
}
