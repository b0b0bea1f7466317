package dev.lakeferry.io.context;

/** The context for tests that construct worker classes directly. */
public final class TestWorkerContext {
    public static final WorkerContext WORKER_CONTEXT = WorkerContext.create();

    private TestWorkerContext() {}
}
