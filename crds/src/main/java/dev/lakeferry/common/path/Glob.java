package dev.lakeferry.common.path;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;

/** A glob pattern for paths with the separator {@code /}. Matching takes linear time for every pattern. */
public final class Glob {
    private static final String WILDCARD_CHARACTERS = "*?[{";

    private final String text;
    private final Pattern pattern;
    private final String prefix;
    private final boolean literal;

    private Glob(String text, Pattern pattern, String prefix, boolean literal) {
        this.text = text;
        this.pattern = pattern;
        this.prefix = prefix;
        this.literal = literal;
    }

    /** Returns a glob that matches only {@code path}. */
    public static String escape(String path) {
        return path.replaceAll("[*?\\[{|#\\\\]", "\\\\$0");
    }

    public static Glob parse(String text) {
        StringBuilder prefix = new StringBuilder();
        int position = 0;
        while (position < text.length() && WILDCARD_CHARACTERS.indexOf(text.charAt(position)) < 0) {
            if (text.charAt(position) == '\\' && position + 1 < text.length()) {
                position++;
            }
            prefix.append(text.charAt(position++));
        }
        try {
            return new Glob(
                    text, Pattern.compile(toRegex(text), Pattern.DOTALL), prefix.toString(), position == text.length());
        } catch (PatternSyntaxException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN,
                    "the glob '%s' has a [..] that is not a valid set of characters".formatted(text));
        }
    }

    private static String toRegex(String glob) {
        StringBuilder regex = new StringBuilder();
        int braceDepth = 0;
        int position = 0;
        while (position < glob.length()) {
            char c = glob.charAt(position++);
            if (c == '*'
                    && glob.startsWith("*/", position)
                    && (position == 1 || "/{,".indexOf(glob.charAt(position - 2)) >= 0)) {
                regex.append("(?:.*/)?");
                position += 2;
            } else if (c == '*' && glob.startsWith("*", position)) {
                regex.append(".*");
                position++;
            } else if (c == '*' || c == '?') {
                regex.append(c == '*' ? "[^/]*" : "[^/]");
            } else if (c == '[') {
                position = appendCharacterClass(glob, position, regex);
            } else if (c == '{') {
                regex.append("(?:");
                braceDepth++;
            } else if (c == ',' && braceDepth > 0) {
                regex.append('|');
            } else if (c == '}' && braceDepth > 0) {
                regex.append(')');
                braceDepth--;
            } else {
                appendLiteral(c == '\\' && position < glob.length() ? glob.charAt(position++) : c, regex);
            }
        }
        if (braceDepth > 0) {
            throw createUnclosedBracketFailure(glob, '{');
        }
        return regex.toString();
    }

    private static int appendCharacterClass(String glob, int start, StringBuilder regex) {
        boolean negated = glob.startsWith("!", start) || glob.startsWith("^", start);
        int first = negated ? start + 1 : start;
        int end = glob.indexOf(']', first + 1);
        if (end < 0) {
            throw createUnclosedBracketFailure(glob, '[');
        }
        regex.append(negated ? "[^/" : "[");
        for (int i = first; i < end; i++) {
            if (glob.charAt(i) == '-' && i > first && i < end - 1) {
                regex.append('-');
            } else {
                appendLiteral(glob.charAt(i), regex);
            }
        }
        regex.append(']');
        return end + 1;
    }

    private static void appendLiteral(char c, StringBuilder regex) {
        regex.append(c < 128 && !Character.isLetterOrDigit(c) ? "\\" : "").append(c);
    }

    private static Failure createUnclosedBracketFailure(String glob, char bracket) {
        return new Failure.Misconfigured(
                ErrorCode.INVALID_PATH_PATTERN,
                "the glob '%s' has an unclosed %c; write \\%c for the character itself"
                        .formatted(glob, bracket, bracket));
    }

    public boolean matches(String path) {
        return path.startsWith(prefix) && pattern.matches(path);
    }

    /** Returns the literal text before the first wildcard. Every matching path starts with it. */
    public String getPrefix() {
        return prefix;
    }

    /** Returns whether this glob has no wildcard, and therefore matches one path. */
    public boolean isLiteral() {
        return literal;
    }

    @Override
    public String toString() {
        return text;
    }

    /** Returns an upper bound for the number of segments in a matching path. */
    public int getMaxDepth() {
        return text.contains("**") ? Integer.MAX_VALUE : text.split("/", -1).length;
    }
}
