package dev.lakeferry.cli;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.console.JsonLinesPrinter;
import dev.lakeferry.console.RowPrinter;
import dev.lakeferry.console.SuggestionPrinter;
import dev.lakeferry.console.TablePrinter;
import dev.lakeferry.engine.SourcePreview;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.PreviewFactory;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "preview",
        description = "Shows the columns, types and first rows of a file or a Stream, as a load would read them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PreviewCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PreviewCommand.class);

    enum PreviewFormat {
        TABLE,
        JSONL
    }

    @Spec
    private CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A file on this machine.")
    private @Nullable Path file;

    @Option(
            names = {"-f", "--filename"},
            arity = "1..*",
            paramLabel = "FILE|DIR",
            description = "Manifests, with their Secrets.")
    private @Nullable List<Path> manifestFiles;

    @Option(
            names = "--set",
            paramLabel = "OPTION=VALUE",
            description = "An option of a Stream's files, for FILE. For example: --set csv.delimiter=';'")
    private List<String> options = new ArrayList<>();

    @Option(names = "--stream", paramLabel = "NAME", description = "The Stream, if the manifests have several.")
    private @Nullable String streamName;

    @Option(
            names = "--rows",
            defaultValue = "20",
            paramLabel = "N",
            description = "The number of rows to print; 0 for all. Default: ${DEFAULT-VALUE}.")
    private long rowLimit;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "table",
            paramLabel = "table|jsonl",
            description = "Default: ${DEFAULT-VALUE}.")
    private PreviewFormat output;

    @Override
    public void run() {
        if (rowLimit < 0) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_ARGUMENT, "--rows cannot be negative");
        }
        long maxRowCount = rowLimit == 0 ? Long.MAX_VALUE : rowLimit;
        SourcePreview preview;
        if (file != null && manifestFiles == null && streamName == null) {
            preview = PreviewFactory.previewFile(file, options, maxRowCount, WorkerContext.create());
        } else if (file == null && manifestFiles != null && options.isEmpty()) {
            preview = PreviewFactory.previewStream(
                    ManifestSet.read(manifestFiles), streamName, maxRowCount, WorkerContext.create());
        } else {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "give either a FILE, with any --set, or -f with manifests and --stream");
        }
        PrintWriter out = command.commandLine().getOut();
        RowPrinter printer = output == PreviewFormat.TABLE
                ? new TablePrinter(preview.getSchema(), out)
                : new JsonLinesPrinter(preview.getSchema(), out);
        preview.forEachRow(printer::printRow);
        printer.finish();
        out.flush();
        preview.getWarnings().forEach(LOG::warn);
        if (output == PreviewFormat.TABLE) {
            SuggestionPrinter.printSuggestions(preview.getSuggestions().toList(), out);
        }
    }
}
