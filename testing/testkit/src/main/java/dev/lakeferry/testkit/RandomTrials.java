package dev.lakeferry.testkit;

import java.util.Random;
import java.util.SplittableRandom;

/** Tests a property on reproducible random inputs. */
public final class RandomTrials {
    /** Generates one input from {@code random}, and throws if the property does not hold for it. */
    public interface Trial {
        void run(Random random) throws Exception;
    }

    private RandomTrials() {}

    /**
     * Runs {@code trial} {@code trialCount} times, each time with its own generator, whose seed is derived from {@code
     * seed}.
     *
     * @throws AssertionError at the first trial that fails; the message has the seed that reproduces that trial
     */
    public static void runTrials(long seed, int trialCount, Trial trial) {
        for (long trialSeed : new SplittableRandom(seed).longs(trialCount).toArray()) {
            try {
                trial.run(new Random(trialSeed));
            } catch (Exception | AssertionError e) {
                throw new AssertionError("The trial with new Random(%dL) failed: %s".formatted(trialSeed, e), e);
            }
        }
    }
}
