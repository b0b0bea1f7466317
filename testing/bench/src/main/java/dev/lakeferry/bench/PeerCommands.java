package dev.lakeferry.bench;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Loopback;
import java.nio.file.Path;

/** Creates the commands of the tools that Lakeferry is compared with. */
final class PeerCommands {
    /** Python with pyarrow. {@code ./dev} cannot install it on every architecture. */
    static final String PYARROW_PROGRAM = "pyarrow-python";

    /** Node.js with Polars. {@code ./dev} cannot install it on every architecture. */
    static final String POLARS_PROGRAM = "polars-node";

    static final String LOCAL_FILES = "fs.LocalFileSystem()";

    private PeerCommands() {}

    /** Runs {@code sql} with the distribution's JDBC driver and its extracted native library. */
    static Command createDuckDbCommand(String database, String sql) {
        return BenchmarkRunner.createWorkerJvmCommand(DuckDbMain.class).addArguments(database, sql);
    }

    /** Streams a JSONL file to Parquet, with the codec that the other tools use by default. */
    static Command createPolarsCommand(Path source, String target) {
        return Command.ofTool(POLARS_PROGRAM, "--eval", """
                const [source, target] = process.argv.slice(1);
                require('nodejs-polars').scanJson(source).sinkParquet(target, {compression: 'snappy'}).collectSync();""", source.toString(), target);
    }

    /** Streams a CSV file, or a directory of them, to Parquet, as dlt and omniload do on their fast path. */
    static Command createPyarrowCommand(String store, TableGenerator generator, Object source, Object target) {
        return Command.ofTool(PYARROW_PROGRAM, "-c", """
            import pyarrow.csv as csv, pyarrow.fs as fs, pyarrow.parquet as parquet
            store = %s
            source, writer = '%s', None
            paths = [source] if source.endswith('.csv') else [file.path for file in store.get_file_info(fs.FileSelector(source))]
            with store.open_output_stream('%s') as out:
                for path in paths:
                    reader = csv.open_csv(store.open_input_stream(path), parse_options=csv.ParseOptions(newlines_in_values=%s))
                    writer = writer or parquet.ParquetWriter(out, reader.schema)
                    for batch in reader:
                        writer.write_batch(batch)
                writer.close()""".formatted(
                        store, source, target, generator == TableGenerator.TEXT ? "True" : "False"));
    }

    static String formatAzureFileSystem(Azurite azurite) {
        return "fs.AzureFileSystem('%s', account_key='%s', blob_storage_authority='%s:%d', dfs_storage_authority='%3$s:%4$d', blob_storage_scheme='http', dfs_storage_scheme='http')"
                .formatted(azurite.getAccountName(), azurite.getAccountKey(), Loopback.HOST, azurite.getPort());
    }
}
