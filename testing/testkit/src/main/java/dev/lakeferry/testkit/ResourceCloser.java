package dev.lakeferry.testkit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Closes registered resources in reverse order, on {@link #close} or when the JVM exits. */
public final class ResourceCloser implements AutoCloseable {
    private static final Set<ResourceCloser> OPEN_CLOSERS = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closeAll(OPEN_CLOSERS)));
    }

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private boolean closed;

    public ResourceCloser() {
        OPEN_CLOSERS.add(this);
    }

    /** Calls {@code factory} with a new closer, and closes the resources registered so far if it throws. */
    public static <T> T createOrClose(Function<ResourceCloser, T> factory) {
        var closer = new ResourceCloser();
        try {
            return factory.apply(closer);
        } catch (Throwable e) {
            try (closer) {
                throw e;
            }
        }
    }

    /**
     * Registers and returns {@code resource}. If this closer is already closed, as when the JVM exits during startup,
     * closes {@code resource} and throws.
     */
    public synchronized <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        if (closed) {
            close();
            throw new IllegalStateException("Stopped while starting.");
        }
        return resource;
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            closeAll(resources);
        } finally {
            resources.clear();
            OPEN_CLOSERS.remove(this);
        }
    }

    private static void closeAll(Iterable<? extends AutoCloseable> resources) {
        var failure = new IllegalStateException("Some parts could not be closed.");
        for (AutoCloseable resource : resources) {
            try {
                resource.close();
            } catch (Exception e) {
                failure.addSuppressed(e);
            }
        }
        if (failure.getSuppressed().length > 0) {
            throw failure;
        }
    }
}
