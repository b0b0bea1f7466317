package dev.lakeferry.cli;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.NightlyTest;
import org.junit.jupiter.api.Nested;

/** Runs the table contract tests against Delta tables in a local directory and in Azurite. */
@IntegrationTest
class DeltaContractTest {
    @Nested
    class LocalAppendTest extends AppendContract {
        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createLocal(tempDirectory);
        }
    }

    @NightlyTest
    @Nested
    class AzuriteAppendTest extends AppendContract {
        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createInAzurite(tempDirectory);
        }
    }

    @Nested
    class LocalModesTest extends ModesContract {
        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createLocal(tempDirectory);
        }
    }

    @Nested
    class AzuriteModesTest extends ModesContract {
        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createInAzurite(tempDirectory);
        }
    }
}
