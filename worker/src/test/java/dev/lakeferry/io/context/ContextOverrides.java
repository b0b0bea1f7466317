package dev.lakeferry.io.context;

import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Overrides the context of the commands that a test runs in its own JVM, until the test ends. */
public final class ContextOverrides implements AfterEachCallback {
    private static final String PARALLELISM = "lakeferry.parallelism";
    private static final String MAX_SPLIT_BYTES = "lakeferry.maxSplitBytes";
    private static final String MAX_GROUP_BYTES = "lakeferry.maxGroupBytes";

    public void setParallelism(int parallelism) {
        System.setProperty(PARALLELISM, Integer.toString(parallelism));
    }

    public void setMaxSplitBytes(long bytes) {
        System.setProperty(MAX_SPLIT_BYTES, Long.toString(bytes));
    }

    public void setMaxGroupBytes(long bytes) {
        System.setProperty(MAX_GROUP_BYTES, Long.toString(bytes));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Stream.of(PARALLELISM, MAX_SPLIT_BYTES, MAX_GROUP_BYTES).forEach(System::clearProperty);
    }
}
