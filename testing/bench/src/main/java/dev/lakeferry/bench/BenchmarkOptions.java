package dev.lakeferry.bench;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code ./dev bench}. */
@CommandLine.Command(name = "./dev bench", sortOptions = false)
final class BenchmarkOptions {
    @Parameters(paramLabel = "SCENARIO", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Scenario> scenarios = List.of(Scenario.values());

    @Option(
            names = "--shape",
            split = ",",
            paramLabel = "SHAPE",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    List<TableGenerator> shapes =
            List.of(TableGenerator.ORDERS, TableGenerator.NUMBERS, TableGenerator.TEXT, TableGenerator.NESTED);

    @Option(
            names = "--size",
            split = ",",
            paramLabel = "MEGABYTES",
            description = "The size of the rows as plain CSV. Default: ${DEFAULT-VALUE}.")
    List<Long> sizes = List.of(667L);

    @Option(
            names = "--dialect",
            split = ",",
            paramLabel = "DIALECT",
            description = "For csv-dialects, any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<CsvVariant> dialects = List.of(CsvVariant.values());

    @Option(
            names = "--repetitions",
            paramLabel = "COUNT",
            description = "The number of runs of each tool. Default: ${DEFAULT-VALUE}.")
    int repetitionCount = 3;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    boolean isHelpRequested;

    /** Parses {@code args}. Prints the usage and exits if they are invalid or request it. */
    static BenchmarkOptions parseOrExit(String[] args) {
        BenchmarkOptions options = new BenchmarkOptions();
        CommandLine parser = new CommandLine(options);
        try {
            parser.parseArgs(args);
            if (options.repetitionCount < 1 || options.sizes.stream().anyMatch(size -> size < 1)) {
                throw new ParameterException(parser, "--repetitions and --size must be at least 1");
            }
        } catch (ParameterException e) {
            System.err.println(e.getMessage());
            parser.usage(System.err);
            System.exit(CommandLine.ExitCode.USAGE);
        }
        if (options.isHelpRequested) {
            parser.usage(System.out);
            System.exit(CommandLine.ExitCode.OK);
        }
        return options;
    }
}
