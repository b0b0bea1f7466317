package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Column types that a person sets in a SQL database. */
abstract class DatabaseColumnEvolutionContract extends TableColumnEvolutionContract {
    @Test
    void neverChangesManuallyAlteredType() throws Exception {
        putFile("a.csv", "id,zip\n1,1067\n");
        load("").assertSucceeded();
        execute("ALTER TABLE t ALTER COLUMN zip TYPE integer");
        putFile("b.csv", "id,zip\n2,5000000000\n");
        load("").assertFailed(3, "out of the range of int32");
        refresh("").assertFailed(3, "out of the range of int32");

        putFile("b.csv", "id,zip\n2,00501\n");
        load(ZIP_AS_STRING).assertFailed(3, "would not read back unchanged");
        refresh(ZIP_AS_STRING).assertFailed(3, "would not read back unchanged");
        assertThat(select("zip + 1")).containsExactly("1068");
    }

    @Test
    void keepsEmptyColumnAsTextAfterExternalWrite() throws Exception {
        putFile("a.csv", "id,note\n1,\n");
        load("").assertSucceeded();
        execute("UPDATE t SET note = '007'");
        putFile("b.csv", "id,note\n2,5\n");

        load("").assertSucceeded();
        assertThat(select("note")).containsExactly("007", "5");
    }

    @Test
    void followsARenameAfterADroppedColumn() throws Exception {
        putFile("a.csv", "id,note,zip\n1,x,80331\n");
        load("").assertSucceeded();
        execute("ALTER TABLE t DROP COLUMN note");
        renameZipToPostcode();
        execute("ALTER TABLE t ADD COLUMN code bigint");
        putFile("b.csv", "id,zip,code\n2,10115,007\n");
        load("columns: [{name: postcode, from: zip}]").assertSucceeded();
        putFile("c.csv", "id,zip\n3,00501\n");

        load("columns: [{name: postcode, from: zip}]").assertFailed(3, "leading zero");
        assertThat(select("code")).containsExactly("null", "7");
    }
}
