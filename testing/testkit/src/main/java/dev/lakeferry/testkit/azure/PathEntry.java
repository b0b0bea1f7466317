package dev.lakeferry.testkit.azure;

import com.azure.core.util.DateTimeRfc1123;
import com.azure.storage.blob.models.BlobItem;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** A file or directory of a hierarchical account. Its ETag has no quotes. */
record PathEntry(String name, boolean isDirectory, long size, String etag, OffsetDateTime modified) {
    static final String DIRECTORY_METADATA_KEY = "hdi_isfolder";

    /** A slash sorts before all else, so each directory is followed at once by its contents. */
    static final Comparator<String> ORDER = Comparator.comparing(name -> name.replace('/', '\0'));

    /** Seconds from the Windows epoch (1601) to the Unix epoch. */
    private static final long EPOCH_SECONDS = 11_644_473_600L;

    static PathEntry of(BlobItem blob) {
        boolean hasDirectoryMarker = blob.getMetadata() != null
                && Boolean.parseBoolean(
                        HttpConnection.copyHeaders(blob.getMetadata()).get(DIRECTORY_METADATA_KEY));
        var properties = blob.getProperties();
        return new PathEntry(
                blob.getName(),
                hasDirectoryMarker,
                properties.getContentLength(),
                properties.getETag().replace("\"", ""),
                properties.getLastModified());
    }

    /** Returns a directory above this path, for which there is no blob. */
    PathEntry createImplicitDirectory(String directory) {
        return new PathEntry(directory, true, 0, "0x8D0000000000000", modified);
    }

    /** Returns the entry in List Paths format: every value is a string, and a file has no {@code isDirectory}. */
    Map<String, String> toListingFields() {
        Map<String, String> fields = new TreeMap<>(Map.of(
                "contentLength",
                Long.toString(size),
                "creationTime",
                Long.toString((modified.toEpochSecond() + EPOCH_SECONDS) * 10_000_000),
                "etag",
                etag,
                "expiryTime",
                "0",
                "group",
                "$superuser",
                "lastModified",
                DateTimeRfc1123.toRfc1123String(modified),
                "name",
                name,
                "owner",
                "$superuser",
                "permissions",
                isDirectory ? "rwxr-x---" : "rw-r-----"));
        if (isDirectory) {
            fields.put("isDirectory", "true");
        }
        return fields;
    }

    RawHttpResponse toResponse(int status) {
        return RawHttpResponse.empty(status)
                .withHeader("ETag", '"' + etag + '"')
                .withHeader("Last-Modified", DateTimeRfc1123.toRfc1123String(modified));
    }
}
