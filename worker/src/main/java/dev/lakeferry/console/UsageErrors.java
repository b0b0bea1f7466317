package dev.lakeferry.console;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Describes an invalid command line without the values that picocli would quote, since any of them may be a password. */
public final class UsageErrors {
    private UsageErrors() {}

    public static String describeError(ParameterException error) {
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return describeUnmatched(unmatched);
        }
        if (error.getValue() != null && error.getArgSpec() instanceof OptionSpec option) {
            return "Invalid value for option '%s': expected %s".formatted(option.longestName(), option.paramLabel());
        }
        return String.valueOf(error.getMessage());
    }

    private static String describeUnmatched(UnmatchedArgumentException error) {
        List<String> arguments = error.getUnmatched();
        boolean expectsCommand = !error.getCommandLine().getSubcommands().isEmpty();
        if (expectsCommand && arguments.getFirst().matches("[a-z][a-z-]*")) {
            return "Unknown command: '%s'".formatted(arguments.getFirst());
        }
        String options = arguments.stream()
                .map(argument -> StringUtils.substringBefore(argument, "="))
                .filter(name -> name.matches("--[a-zA-Z][a-zA-Z_-]*|-[a-zA-Z]"))
                .map(name -> "'" + name + "'")
                .collect(joining(", "));
        return options.isEmpty()
                ? "Unexpected arguments: %d. Their values are not shown, because they may be credentials"
                        .formatted(arguments.size())
                : "Unknown option: " + options;
    }
}
