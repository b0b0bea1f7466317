package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.ColumnConversionException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaEvolutionTest extends PolicyTestBase {
    /** The sample ends after 16 batches, and each batch of an in-memory source has one row. */
    private static final int FILES_BEYOND_SAMPLE = 20;

    @Test
    void matchesColumnsByNameAndAddsNewOnes() {
        loadFirstFile("id,name", "1,a");
        files.putFile("b.csv", "day,NAME,Id", "2024-01-02,b,2");

        assertThat(fileSync.run().assertSucceeded().warnings())
                .containsExactly("added the columns [day] to destination");
        assertThat(destination.describeColumns()).containsExactly("id int64", "name string", "day date");
        assertRows("1,a,", "2,b,2024-01-02");
    }

    @Test
    void rejectsNewColumnOnFreezeAndDropsItOnDiscard() {
        fileSync.setOnSchemaChange(OnSchemaChange.FREEZE);
        loadFirstFile("id,value", "1,a");
        files.putFile("b.csv", "id,extra", "2,x");
        fileSync.run().assertFailed(ErrorCode.SCHEMA_FROZEN, "b.csv has the new column 'extra'", "Freeze");

        assertThat(fileSync.setOnSchemaChange(OnSchemaChange.DISCARD)
                        .run()
                        .assertSucceeded()
                        .warnings())
                .singleElement()
                .asString()
                .contains("[extra]", "Discard");
        assertRows("1,a", "2,");
    }

    @Test
    void widensInferredColumnUnlessFrozen() {
        loadFirstFile("amount", "1");
        files.putFile("b.csv", "amount", "1.5");
        fileSync.setOnSchemaChange(OnSchemaChange.FREEZE).run().assertFailed(ErrorCode.LOSSY_CONVERSION);

        fileSync.setOnSchemaChange(OnSchemaChange.EVOLVE).run().assertSucceeded();
        assertThat(destination.describeColumns()).containsExactly("amount decimal(38,1)");
        assertRows("1", "1.5");
    }

    @Test
    void proposesNextTypeIfStoredValueWouldChange() {
        loadFirstFile("amount", "1.5");
        files.putFile("b.csv", "amount", "9007199254740993");
        List<DataType> proposedTypes = new ArrayList<>();
        destination.runBeforeConversions(column -> {
            proposedTypes.add(column.type());
            if (proposedTypes.size() == 1) {
                throw ColumnConversionException.ofLoss(column);
            }
        });

        fileSync.run().assertSucceeded();
        assertThat(proposedTypes).hasSize(2).doesNotHaveDuplicates();
        assertThat(destination.describeColumns()).containsExactly("amount " + proposedTypes.getLast());
    }

    @Test
    void failsIfDestinationCannotWidenColumn() {
        loadFirstFile("amount", "1");
        files.putFile("b.csv", "amount", "1.5");
        destination.runBeforeConversions(column -> {
            throw ColumnConversionException.ofRejection(column, "a view depends on it");
        });

        fileSync.run().assertFailed(ErrorCode.COLUMN_NOT_CONVERTIBLE, "a view depends on it");
        assertRows("1");
    }

    @Test
    void neverWidensColumnThatUserCreated() {
        destination.createTable(List.of(), Column.of("amount", Scalar.INT64));
        files.putFile("a.csv", "amount", "1.5");

        fileSync.run().assertFailed(ErrorCode.LOSSY_CONVERSION);
        assertThat(destination.describeColumns()).containsExactly("amount int64");
    }

    @Test
    void dropsLeadingZerosOnlyForDeclaredNumber() {
        loadFirstFile("code", "123");
        files.putFile("b.csv", "code", "5", "007");
        fileSync.run()
                .assertFailed(
                        ErrorCode.NUMBER_LOOKS_LIKE_CODE,
                        "b.csv, line 3, column 'code': '007' would lose its leading zero");

        fileSync.declareColumn("code", Scalar.INT64).run().assertSucceeded();
        assertRows("123", "5", "7");
    }

    @Test
    void infersTypeOfEmptyColumnFromItsFirstValues() {
        loadFirstFile("id,day", "1,");
        files.putFile("b.csv", "id,day", "2,2024-01-02");

        fileSync.run().assertSucceeded();
        assertThat(destination.describeColumns()).containsExactly("id int64", "day date");
    }

    @Test
    void appliesDeclaredTypeWithoutNewRows() {
        loadFirstFile("code", "1");

        fileSync.declareColumn("code", Scalar.STRING).run().assertSucceeded();
        assertThat(destination.describeColumns()).containsExactly("code string");
    }

    @Test
    void readsFileBeyondSampleOnceIfItFitsSampledSchema() {
        putNumberedFiles(0, FILES_BEYOND_SAMPLE);
        files.putFile("last.csv", "id", "100");

        fileSync.run().assertSucceeded();
        assertThat(files.takeReadItemNames()).containsOnlyOnce("in/last.csv");
    }

    @Test
    void restartsWithFullInferenceForValueBeyondSample() {
        files.putFile("0.csv", "id", "1.50");
        putNumberedFiles(0, FILES_BEYOND_SAMPLE);
        files.putFile("last.csv", "id", "K9");

        assertThat(fileSync.run().assertSucceeded().rowsWritten()).isEqualTo(FILES_BEYOND_SAMPLE + 2);
        assertThat(destination.describeColumns()).containsExactly("id string");
        assertThat(destination.getRows())
                .hasSize(FILES_BEYOND_SAMPLE + 2)
                .startsWith("1.50", "0")
                .endsWith("K9");
    }

    @Test
    void restartsWithFullInferenceForColumnBeyondSample() {
        putNumberedFiles(0, FILES_BEYOND_SAMPLE);
        files.putFile("last.csv", "id,day", "100,2024-01-02");

        fileSync.run().assertSucceeded();
        assertThat(destination.describeColumns()).containsExactly("id int64", "day date");
        assertThat(destination.getRows())
                .hasSize(FILES_BEYOND_SAMPLE + 1)
                .startsWith("0,")
                .endsWith("100,2024-01-02");
    }
}
