package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Changes how a listing of either API is split into pages, but not what it lists. */
final class PaginationRewriter {
    private static final String AFTER_EMPTY_PAGE = "after-empty-page.";

    private PaginationRewriter() {}

    /** Creates an empty page with a unique marker that wraps the marker of {@code listing}. */
    static RawHttpResponse createEmptyPage(Request listing) {
        String wrapped = HexFormat.of().formatHex(unwrapMarker(listing).getBytes(UTF_8));
        String marker = AFTER_EMPTY_PAGE + UUID.randomUUID() + "." + wrapped;
        if (listing.isDataLake()) {
            return RawHttpResponse.ofJson(200, Map.of("paths", List.of())).withHeader("x-ms-continuation", marker);
        }
        return RawHttpResponse.ofText(200, "application/xml", """
                <?xml version="1.0" encoding="utf-8"?>\
                <EnumerationResults ServiceEndpoint="http://%s/%s/" ContainerName="%s">\
                <Blobs /><NextMarker>%s</NextMarker></EnumerationResults>""".formatted(
                        listing.getHeader("Host"), listing.getAccount(), listing.getContainer(), marker));
    }

    /** Unwraps the marker of an empty page, and asks for at most {@code pageSize} entries. */
    static RawHttpRequest rewrite(RawHttpRequest rawRequest, int pageSize) {
        Request listing = rawRequest.decodeRequest();
        RawHttpRequest result = rawRequest;
        if (listing.getParameter(getMarkerParameterName(listing)).startsWith(AFTER_EMPTY_PAGE)) {
            result = result.withParameter(getMarkerParameterName(listing), unwrapMarker(listing));
        }
        String sizeName = listing.isDataLake() ? "maxResults" : "maxresults";
        String requestedSize = listing.getParameter(sizeName);
        if (pageSize < (requestedSize.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(requestedSize))) {
            result = result.withParameter(sizeName, Integer.toString(pageSize));
        }
        return result;
    }

    private static String unwrapMarker(Request listing) {
        String marker = listing.getParameter(getMarkerParameterName(listing));
        return marker.startsWith(AFTER_EMPTY_PAGE)
                ? new String(HexFormat.of().parseHex(marker.substring(marker.lastIndexOf('.') + 1)), UTF_8)
                : marker;
    }

    private static String getMarkerParameterName(Request listing) {
        return listing.isDataLake() ? "continuation" : "marker";
    }
}
