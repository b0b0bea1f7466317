package dev.lakeferry.io.storage.azure;

import static java.util.Objects.requireNonNull;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.common.Utility;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import dev.lakeferry.io.storage.StoredObject;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import reactor.core.publisher.Mono;

/**
 * Downloads one range of a blob, resuming after the last received byte if the connection breaks. Requests use the SDK's
 * pipeline directly, because building a client per blob costs more than downloading a small blob.
 */
final class RangeDownload {
    private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
    private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");
    private static final HttpHeaderName BLOB_TYPE = HttpHeaderName.fromString("x-ms-blob-type");
    private static final HttpHeaderName SEALED = HttpHeaderName.fromString("x-ms-blob-sealed");

    private final BlobContainerClient container;
    private final StoredObject object;
    private final long offset;
    private final ByteBuffer buffer;

    RangeDownload(BlobContainerClient container, StoredObject object, long offset, byte[] output, int length) {
        this.container = container;
        this.object = object;
        this.offset = offset;
        this.buffer = ByteBuffer.wrap(output, 0, length);
    }

    Appendability execute(RequestExecutor requestExecutor, String action) {
        return requestExecutor.execute(
                action,
                this::readListedVersion,
                errorResponse -> errorResponse.status() == 412
                        ? Optional.of(requestExecutor.execute(action, this::readAppendedVersion, this::throwIfGone))
                        : throwIfGone(errorResponse));
    }

    /** Reads the listed version. An attempt that received some bytes does not count as a failed attempt. */
    private Appendability readListedVersion() {
        while (true) {
            // If the connection broke after the last byte, request that byte again to get the headers.
            int startPosition = Math.min(buffer.position(), buffer.limit() - 1);
            buffer.position(startPosition);
            try {
                HttpHeaders headers =
                        fetch(createRequest().setHeader(HttpHeaderName.IF_MATCH, '"' + object.version() + '"'));
                if (buffer.hasRemaining()) {
                    throw new UncheckedIOException(new EOFException());
                }
                return isAppendBlob(headers) && !Boolean.parseBoolean(headers.getValue(SEALED))
                        ? Appendability.POSSIBLE
                        : Appendability.NONE;
            } catch (RuntimeException e) {
                if (buffer.position() == startPosition
                        || !buffer.hasRemaining()
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            }
        }
    }

    /**
     * Reads an append blob that has changed. Without an ETag condition, the whole range must come from one response.
     */
    private Appendability readAppendedVersion() {
        buffer.position(0);
        if (!isAppendBlob(fetch(createRequest())) || buffer.hasRemaining()) {
            throw new ObjectChangedException(object);
        }
        return Appendability.POSSIBLE;
    }

    private static boolean isAppendBlob(HttpHeaders headers) {
        return "AppendBlob".equals(headers.getValue(BLOB_TYPE));
    }

    private Optional<Appendability> throwIfGone(ErrorResponse errorResponse) {
        if (errorResponse.status() == 404 || errorResponse.status() == 416) {
            throw new ObjectChangedException(object);
        }
        return Optional.empty();
    }

    private HttpRequest createRequest() {
        BlobRange remainingRange = new BlobRange(offset + buffer.position(), (long) buffer.remaining());
        return new HttpRequest(HttpMethod.GET, container.getBlobContainerUrl() + "/" + Utility.urlEncode(object.path()))
                .setHeader(HttpHeaderName.CONTENT_LENGTH, "0")
                .setHeader(VERSION, container.getServiceVersion().getVersion())
                .setHeader(RANGE, remainingRange.toHeaderValue());
    }

    private HttpHeaders fetch(HttpRequest request) {
        return requireNonNull(container
                .getHttpPipeline()
                .send(request)
                .flatMap(this::readResponse)
                .block());
    }

    /** A 200 response contains the whole blob, regardless of the requested range. */
    private Mono<HttpHeaders> readResponse(HttpResponse response) {
        if (response.getStatusCode() == 206
                || (response.getStatusCode() == 200 && buffer.remaining() == object.size())) {
            return response.getBody().doOnNext(buffer::put).then(Mono.just(response.getHeaders()));
        }
        return response.getBodyAsString()
                .defaultIfEmpty("")
                .flatMap(body -> Mono.error(new HttpResponseException(body, response)));
    }
}
