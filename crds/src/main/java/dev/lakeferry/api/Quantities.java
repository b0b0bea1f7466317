package dev.lakeferry.api;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Quantities {
    /** The syntax of a number of bytes. */
    public static final String SIZE_PATTERN = "^([0-9]{1,15}(?:[.][0-9]{1,9})?)(|[kMGT]|[KMGT]i)$";

    /** The syntax of a resource request or limit. */
    public static final String RESOURCE_PATTERN = "^([0-9]+[.]?[0-9]*|[.][0-9]+)([mkMGTPE]|[KMGTPE]i|[eE][0-9]+)?$";

    private static final Pattern SYNTAX = Pattern.compile(SIZE_PATTERN);

    private Quantities() {}

    /** Parses a Kubernetes quantity, such as {@code 128Mi} or {@code 500M}, as a number of bytes. */
    public static long parseBytes(String text) {
        Matcher matcher = SYNTAX.matcher(text);
        if (!matcher.matches()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' is not a size such as 128Mi or 500M".formatted(text));
        }
        String unit = matcher.group(2).toUpperCase(Locale.ROOT);
        int exponent = unit.isEmpty() ? 0 : "KMGT".indexOf(unit.charAt(0)) + 1;
        return (long)
                Math.ceil(Double.parseDouble(matcher.group(1)) * Math.pow(unit.length() == 2 ? 1024 : 1000, exponent));
    }
}
