package dev.lakeferry;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a fuzz test that has no seed directory, for example after a rename. Jazzer would test only the empty input. */
public final class FuzzSeedCheck implements BeforeEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        Class<?> testClass = context.getRequiredTestClass();
        String directory = testClass.getSimpleName() + "Inputs/"
                + context.getRequiredTestMethod().getName();
        assertThat(testClass.getResource(directory))
                .as("the resource directory %s", directory)
                .isNotNull();
    }
}
