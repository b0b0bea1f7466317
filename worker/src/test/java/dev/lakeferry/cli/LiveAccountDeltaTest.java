package dev.lakeferry.cli;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.testkit.AccountTest;
import dev.lakeferry.testkit.TestAccount;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs the contract tests of the sync modes against Delta tables in a given account. */
@AccountTest
@EnabledIfEnvironmentVariable(named = TestAccount.VARIABLE, matches = ".+")
class LiveAccountDeltaTest extends ModesContract {
    @Override
    DestinationFixture createDestination() {
        return DeltaTableFixture.createInTestAccount(tempDirectory);
    }
}
