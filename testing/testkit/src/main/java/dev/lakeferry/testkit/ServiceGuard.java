package dev.lakeferry.testkit;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestTag;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Keeps services and installed tools out of the unit tier. The tests of a JVM must run one at a time. */
public final class ServiceGuard {
    /** The running test and its containers, innermost first. It is empty outside JUnit, as in the benchmarks. */
    private static final Deque<RunningTest> RUNNING_TESTS = new ConcurrentLinkedDeque<>();

    private record RunningTest(String name, boolean isIntegrationTest) {}

    private ServiceGuard() {}

    /** Throws {@link IllegalStateException} if a test without {@link IntegrationTest} is running. */
    static void checkAccess(String service) {
        RunningTest test = RUNNING_TESTS.peek();
        if (test != null && !test.isIntegrationTest()) {
            throw new IllegalStateException("%s is a unit test and cannot use %s. Annotate it with @IntegrationTest."
                    .formatted(test.name(), service));
        }
    }

    /** Tracks the running test. JUnit loads it through {@code META-INF/services}. */
    public static final class Listener implements TestExecutionListener {
        @Override
        public void executionStarted(TestIdentifier test) {
            RUNNING_TESTS.push(new RunningTest(
                    test.getDisplayName(), test.getTags().contains(TestTag.create(IntegrationTest.TAG))));
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            RUNNING_TESTS.pop();
        }
    }
}
