package dev.lakeferry.testkit.azure;

import dev.lakeferry.testkit.azure.RawHttpResponse.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;

/** A fault that a {@link FaultProxy} injects into a request. */
public final class Fault {
    private final Predicate<Request> applicability;
    private final Effect effect;

    private interface Effect {
        RawHttpResponse apply(RawHttpRequest rawRequest, Handler storage) throws IOException, InterruptedException;
    }

    private Fault(Predicate<Request> applicability, Effect effect) {
        this.applicability = applicability;
        this.effect = effect;
    }

    /** Responds with an Azure Storage error without forwarding the request. */
    public static Fault reject(int status, String errorCode) {
        return reject(status, errorCode, "");
    }

    /**
     * Also sets {@code authenticationErrorDetail}, by which Azure distinguishes, for example, an expired SAS from a
     * wrong key.
     */
    public static Fault reject(int status, String errorCode, String authenticationErrorDetail) {
        return respondWith(new StorageError(status, errorCode, authenticationErrorDetail)::toResponse);
    }

    /** Answers 503 {@code ServerBusy}. {@code Retry-After} counts whole seconds, so the wait is rounded up. */
    public static Fault throttle(Duration retryAfter) {
        String seconds = Long.toString(Math.ceilDiv(retryAfter.toMillis(), 1000));
        return respondWith(request ->
                new StorageError(503, "ServerBusy").toResponse(request).withHeader("Retry-After", seconds));
    }

    /** Closes the connection, without forwarding or answering. */
    public static Fault disconnectBeforeForwarding() {
        return respondWith(_ -> RawHttpResponse.empty(500).withDelivery(Delivery.CLOSE));
    }

    /** Neither forwards nor responds, until the client or the proxy closes the connection. */
    public static Fault hang() {
        return respondWith(_ -> RawHttpResponse.empty(500).withDelivery(Delivery.HANG));
    }

    /** Forwards, so that a write takes effect, then closes the connection without answering. */
    public static Fault dropResponse() {
        return forwardWith(Delivery.CLOSE);
    }

    /**
     * Forwards the request, sends the headers and half of the body, then closes. A response without a body is dropped
     * entirely.
     */
    public static Fault truncateBody() {
        return forwardWith(Delivery.HALF_THEN_CLOSE);
    }

    /** Like {@link #truncateBody}, but keeps the connection open until the client or the proxy closes it. */
    public static Fault stallBody() {
        return forwardWith(Delivery.HALF_THEN_HANG);
    }

    /** Answers a listing with no entries, and a marker that continues it. Other requests never match. */
    public static Fault returnEmptyPage() {
        return new Fault(
                Request::isListing, (rawRequest, _) -> PaginationRewriter.createEmptyPage(rawRequest.decodeRequest()));
    }

    boolean appliesTo(Request request) {
        return applicability.test(request);
    }

    RawHttpResponse apply(RawHttpRequest rawRequest, Handler storage) throws IOException, InterruptedException {
        return effect.apply(rawRequest, storage);
    }

    private static Fault respondWith(Function<Request, RawHttpResponse> responder) {
        return new Fault(_ -> true, (rawRequest, _) -> responder.apply(rawRequest.decodeRequest()));
    }

    private static Fault forwardWith(Delivery delivery) {
        return new Fault(
                _ -> true, (rawRequest, storage) -> storage.handle(rawRequest).withDelivery(delivery));
    }
}
