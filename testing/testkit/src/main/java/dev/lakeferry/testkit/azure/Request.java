package dev.lakeferry.testkit.azure;

import java.util.Collections;
import java.util.Map;

/**
 * A storage request as the client sent it.
 *
 * @param path decoded, as {@code /ACCOUNT/CONTAINER/BLOB}
 * @param query decoded
 * @param headers found by name in any case
 */
public record Request(String method, String path, Map<String, String> query, Map<String, String> headers) {
    public Request {
        query = Map.copyOf(query);
        headers = Collections.unmodifiableMap(HttpConnection.copyHeaders(headers));
    }

    /** Returns whether it is List Blobs or List Paths. */
    public boolean isListing() {
        return method.equals("GET")
                && ("filesystem".equals(query.get("resource"))
                        || ("container".equals(query.get("restype")) && "list".equals(query.get("comp"))));
    }

    /** Returns whether it reads a blob's content, or a range of it. */
    public boolean isDownload() {
        return method.equals("GET")
                && !getBlobName().isEmpty()
                && !query.containsKey("comp")
                && !query.containsKey("restype");
    }

    /** Returns whether only the Data Lake API has this operation. Its SDK reads files and properties through the Blob API. */
    public boolean isDataLake() {
        return query.containsKey("resource")
                || query.containsKey("action")
                || query.containsKey("recursive")
                || headers.containsKey("x-ms-rename-source")
                // Only this header tells the deletion of a file from that of a blob.
                || (method.equals("DELETE") && getHeader("Accept").equals("application/json"));
    }

    public String getAccount() {
        return getPathSegment(1);
    }

    /** Returns the container name, or an empty string for an account request. */
    public String getContainer() {
        return getPathSegment(2);
    }

    /** Returns the blob name, or an empty string for an account or container request. */
    public String getBlobName() {
        return getPathSegment(3);
    }

    String getParameter(String name) {
        return query.getOrDefault(name, "");
    }

    String getHeader(String name) {
        return headers.getOrDefault(name, "");
    }

    private String getPathSegment(int index) {
        String[] segments = path.split("/", 4);
        return index < segments.length ? segments[index] : "";
    }
}
