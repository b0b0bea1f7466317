package dev.lakeferry.bench;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;

/** Runs {@code examples/quickstart} against a fresh Azurite, twice. */
public final class Demo {
    private static final String EXAMPLE_ENDPOINT = "http://127.0.0.1:10000/devstoreaccount1";

    private Demo() {}

    public static void main(String[] args) throws IOException, SQLException {
        Path example = ProjectPaths.getRoot().resolve("examples/quickstart");
        try (Azurite azurite = Azurite.start();
                TestDirectory directory = TestDirectory.create("demo")) {
            System.out.println("Azurite is running, with these blobs:");
            azurite.uploadAll(example.resolve("blobs")).forEach(blob -> System.out.println("  " + blob));
            // The example names Azurite's usual port, which may be taken.
            directory.write(
                    "lakeferry.yaml",
                    Files.readString(example.resolve("lakeferry.yaml"))
                            .replace(EXAMPLE_ENDPOINT, azurite.getEndpoint()));

            run(directory);
            printRows(directory);
            System.out.println("\nThe database remembers the files, so a second run loads nothing.");
            run(directory);
            printRows(directory);
        }
    }

    private static void run(TestDirectory directory) {
        System.out.println("\n$ lakeferry run -f lakeferry.yaml");
        System.out.print(Command.ofLakeferry("run", "-f", "lakeferry.yaml")
                .withWorkingDirectory(directory.path())
                .runForOutput());
    }

    private static void printRows(TestDirectory directory) throws SQLException {
        String query = "SELECT * EXCLUDE (_source_file) FROM orders";
        System.out.println("\nwarehouse.duckdb> " + query);
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + directory.resolve("warehouse.duckdb"));
                Statement statement = duckdb.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            int columnCount = rows.getMetaData().getColumnCount();
            TextTable table = new TextTable();
            for (int i = 1; i <= columnCount; i++) {
                table.add(rows.getMetaData().getColumnName(i));
            }
            while (rows.next()) {
                table.endRow();
                for (int i = 1; i <= columnCount; i++) {
                    table.add(rows.getObject(i) instanceof OffsetDateTime time ? time.toInstant() : rows.getObject(i));
                }
            }
            System.out.print(table);
        }
    }
}
