package dev.lakeferry.cli;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.testkit.IntegrationTest;
import org.junit.jupiter.api.Nested;

/** Runs {@link TextValuesContract} on each kind of table. */
@IntegrationTest
class TextValuesTest {
    @Nested
    class InPostgres extends TextValuesContract {
        @Override
        DestinationFixture createDestination() {
            return PostgresFixture.create();
        }
    }

    @Nested
    class InDuckDb extends TextValuesContract {
        @Override
        DestinationFixture createDestination() {
            return new DuckDbFixture(tempDirectory, "a.duckdb");
        }
    }

    @Nested
    class InDelta extends TextValuesContract {

        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createLocal(tempDirectory);
        }
    }
}
