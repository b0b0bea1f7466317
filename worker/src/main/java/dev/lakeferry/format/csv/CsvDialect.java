package dev.lakeferry.format.csv;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The syntax of a CSV file.
 *
 * @param rules the enabled syntax rules
 * @param commentPrefix the prefix of lines to skip; empty if the file has no comments
 */
public record CsvDialect(
        String delimiter,
        @Nullable Character quote,
        @Nullable Character escape,
        Set<Rule> rules,
        String commentPrefix) {
    public static final Set<Rule> DEFAULT_RULES = Set.of(Rule.DOUBLE_QUOTE, Rule.MULTI_LINE);

    public enum Rule {
        /** Two quotes inside a quoted field stand for one. */
        DOUBLE_QUOTE,
        /** A quoted field can hold line ends. */
        MULTI_LINE,
        /** One space after each delimiter belongs to it. */
        SPACE_AFTER_DELIMITER,
        TRIM_LEADING,
        TRIM_TRAILING
    }

    public CsvDialect(String delimiter, @Nullable Character quote, @Nullable Character escape, Set<Rule> rules) {
        this(delimiter, quote, escape, rules, "");
    }

    CsvDialect withCommentPrefix(String prefix) {
        return new CsvDialect(delimiter, quote, escape, rules, prefix);
    }

    boolean hasRule(Rule rule) {
        return rules.contains(rule);
    }

    CsvDialect withSpaceAfterDelimiter() {
        Set<Rule> extendedRules = EnumSet.of(Rule.SPACE_AFTER_DELIMITER);
        extendedRules.addAll(rules);
        return new CsvDialect(delimiter, quote, escape, extendedRules, commentPrefix);
    }
}
