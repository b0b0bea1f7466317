package dev.lakeferry.testkit.azure;

import java.util.Optional;

/** The path that a Data Lake rename moves. */
record RenameSource(String container, String path) {
    /** Reads the header, which is {@code /CONTAINER/PATH} and perhaps a SAS. */
    static Optional<RenameSource> of(Request request) {
        String source = request.getHeader("x-ms-rename-source").split("\\?", 2)[0];
        String[] segments = UrlEncoding.decodePath(source).split("/", 3);
        return segments.length == 3 ? Optional.of(new RenameSource(segments[1], segments[2])) : Optional.empty();
    }
}
