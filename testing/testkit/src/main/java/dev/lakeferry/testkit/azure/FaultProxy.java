package dev.lakeferry.testkit.azure;

import dev.lakeferry.testkit.Azurite;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A proxy in front of storage that records each request and delays, rejects or interrupts matching ones. The
 * first rule that yields a fault applies. The fluent methods return this proxy.
 */
public final class FaultProxy implements AutoCloseable {
    private final List<Function<Request, Optional<Fault>>> rules = new CopyOnWriteArrayList<>();
    private final List<Consumer<Request>> actions = new CopyOnWriteArrayList<>();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger peakInFlight = new AtomicInteger();
    private final AtomicInteger injectedFaultCount = new AtomicInteger();
    private volatile Duration delay = Duration.ZERO;
    private volatile int pageSize = Integer.MAX_VALUE;
    private volatile Predicate<Request> permitted = _ -> true;

    private final Upstream storage;
    private final Server server;

    private FaultProxy(String endpoint, Function<Handler, Server> serverFactory) {
        storage = new Upstream(endpoint);
        server = serverFactory.apply(this::handleAndTrackConcurrency);
    }

    public static FaultProxy to(Azurite azurite) {
        return to(azurite.getEndpoint());
    }

    /** Starts a proxy for {@code endpoint}, such as {@code http://127.0.0.1:PORT/ACCOUNT}. */
    public static FaultProxy to(String endpoint) {
        return new FaultProxy(endpoint, Server::startHttp);
    }

    /** Starts a proxy for {@code endpoint} that serves HTTPS with {@link dev.lakeferry.testkit.LoopbackTls}. */
    public static FaultProxy startHttps(String endpoint) {
        return new FaultProxy(endpoint, Server::startHttps);
    }

    public String getEndpoint() {
        return server.getAddress() + storage.getPath();
    }

    /** Returns every request so far, in order of arrival. */
    public List<Request> getRequests() {
        return List.copyOf(requests);
    }

    /** Returns the maximum number of concurrent requests, each counted from its arrival to the end of its response. */
    public int getPeakConcurrency() {
        return peakInFlight.get();
    }

    /** Returns the number of faults injected. */
    public int getInjectedFaultCount() {
        return injectedFaultCount.get();
    }

    /** Delays each request by {@code latency}. */
    public FaultProxy withDelay(Duration latency) {
        delay = latency;
        return this;
    }

    /** Caps the entries on each page of a listing. */
    public FaultProxy withPageSize(int entries) {
        pageSize = entries;
        return this;
    }

    /**
     * Simulates a credential scoped to {@code prefix}. Every other request, including account and container requests,
     * gets HTTP 403.
     */
    public FaultProxy restrictToPrefix(String container, String prefix) {
        permitted = new DirectoryScope(container, prefix);
        return this;
    }

    /** Applies the fault to every match. */
    public FaultProxy injectAlways(Predicate<Request> matcher, Fault fault) {
        rules.add(request -> fault.appliesTo(request) && matcher.test(request) ? Optional.of(fault) : Optional.empty());
        return this;
    }

    /** Applies the fault to the first {@code n} matches. */
    public FaultProxy injectTimes(int n, Predicate<Request> matcher, Fault fault) {
        var matchCount = new AtomicInteger();
        return injectAlways(matcher.and(_ -> matchCount.getAndIncrement() < n), fault);
    }

    /**
     * Injects one of {@code faults} into each request with probability 1/{@code n}. For a given order of arrival,
     * {@code seed} determines the choices.
     */
    public FaultProxy injectRandomly(int n, long seed, Fault... faults) {
        var random = new Random(seed);
        List<Fault> choices = List.of(faults);
        rules.add(request -> {
            int draw = random.nextInt(n * choices.size());
            return draw < choices.size()
                    ? Optional.of(choices.get(draw)).filter(fault -> fault.appliesTo(request))
                    : Optional.empty();
        });
        return this;
    }

    /**
     * Runs {@code action} once, blocking the first matching request until it returns. Other requests are not blocked.
     */
    public FaultProxy runOnceBefore(Predicate<Request> matcher, Runnable action) {
        var done = new AtomicBoolean();
        actions.add(request -> {
            if (!done.get() && matcher.test(request) && !done.getAndSet(true)) {
                action.run();
            }
        });
        return this;
    }

    /** Clears all rules, settings, recorded requests and counters. */
    public FaultProxy reset() {
        rules.clear();
        actions.clear();
        requests.clear();
        peakInFlight.set(0);
        injectedFaultCount.set(0);
        permitted = _ -> true;
        return withDelay(Duration.ZERO).withPageSize(Integer.MAX_VALUE);
    }

    @Override
    public void close() {
        server.close();
        storage.close();
    }

    private RawHttpResponse handleAndTrackConcurrency(RawHttpRequest rawRequest)
            throws IOException, InterruptedException {
        peakInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
        try {
            RawHttpResponse response = handleRequest(rawRequest);
            response.body().addCompletionListener(inFlight::decrementAndGet);
            return response;
        } catch (Throwable e) {
            inFlight.decrementAndGet();
            throw e;
        }
    }

    private RawHttpResponse handleRequest(RawHttpRequest rawRequest) throws IOException, InterruptedException {
        Request request = rawRequest.decodeRequest();
        requests.add(request);
        if (delay.isPositive()) {
            Thread.sleep(delay);
        }
        actions.forEach(action -> action.accept(request));
        if (!permitted.test(request)) {
            return new StorageError(403, "AuthorizationPermissionMismatch").toResponse(request);
        }
        RawHttpRequest forwarded = request.isListing() ? PaginationRewriter.rewrite(rawRequest, pageSize) : rawRequest;
        for (var rule : rules) {
            Optional<Fault> fault = rule.apply(request);
            if (fault.isPresent()) {
                injectedFaultCount.incrementAndGet();
                return fault.get().apply(forwarded, storage);
            }
        }
        return storage.handle(forwarded);
    }
}
