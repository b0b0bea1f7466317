package dev.lakeferry.console;

import dev.lakeferry.engine.report.OptionSuggestions;
import java.io.PrintWriter;
import java.util.List;

/** Prints the options that a preview suggests. */
public final class SuggestionPrinter {
    private SuggestionPrinter() {}

    /** Prints {@code suggestions} as a YAML fragment for a Stream's spec. */
    public static void printSuggestions(List<OptionSuggestions.Suggestion> suggestions, PrintWriter out) {
        if (!suggestions.isEmpty()) {
            out.printf("%nSuggested options:%nfiles:%n");
        }
        String currentSection = "";
        for (OptionSuggestions.Suggestion suggestion : suggestions) {
            int dotIndex = suggestion.option().indexOf('.');
            String section = suggestion.option().substring(0, Math.max(dotIndex, 0));
            if (!section.isEmpty() && !section.equals(currentSection)) {
                out.printf("  %s:%n", section);
            }
            currentSection = section;
            out.printf(
                    "%s%s: %s  # %s%n",
                    " ".repeat(section.isEmpty() ? 2 : 4),
                    suggestion.option().substring(dotIndex + 1),
                    suggestion.value(),
                    suggestion.reason());
        }
    }
}
