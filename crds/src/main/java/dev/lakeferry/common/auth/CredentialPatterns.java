package dev.lakeferry.common.auth;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes credentials by their syntax, also where that syntax is malformed or was read as a file path. */
public final class CredentialPatterns {
    static final String MASK = "***";

    private static final String KEYWORD = "(?:account_?key|sas_token|client_secret|connection_string"
            + "|SharedAccess(?:Signature|Key)|password|passwd|(?:(?<![a-z/])|(?<=%3[bf]))(?:sig|pwd))";
    private static final String URI_USER = ":/{1,3}[^\\s:/]{0,256}+:";
    private static final String NOT_A_PORT = "(?!\\d{1,5}(?:[/?'\"\\s]|[.,:)]*(?:\\s|$)))";
    private static final String UNTIL_WHITESPACE = "(?<secret>\\S*[^\\s'\".,:)\\]])";

    /** Each pattern has a group named {@code secret}. A URI may have one slash, because a path collapses two. */
    private static final List<Pattern> PATTERNS = List.of(
            // The password in a URI. Users often leave "@", "/" and spaces in it unencoded.
            compile("postgres[\\w+]{0,20}" + URI_USER + "(?<secret>\\S{1,1024})@"),
            compile("\\w" + URI_USER + NOT_A_PORT + "(?<secret>\\S{1,1024})@"),
            compile("postgres[\\w+]{0,20}" + URI_USER + NOT_A_PORT + "(?<secret>[^@\\n]{1,1024})@"),
            // The same in a URI that was truncated before its host, or that lacks a scheme.
            compile("postgres[\\w+]{0,20}" + URI_USER + NOT_A_PORT + "(?![^\\s@]*+@)" + UNTIL_WHITESPACE),
            compile("\\w:(?!/)(?<secret>[^\\s:]{1,256})@[\\w.-]++(?::\\d++\\b|/\\w)"),
            // A parameter of a URI, of a connection string, of JSON, or of YAML that lacks the space after its colon.
            compile(KEYWORD + "(?:=|['\"]: ?)(?<quote>['\"])(?<secret>(?!\\s)[^\\n]{1,1024}?)\\k<quote>"),
            compile(KEYWORD + "(?:=|%3D|:)(?!['\"]|\\.\\.)" + UNTIL_WHITESPACE),
            // An Azure account key, an Entra client secret and a Databricks token.
            compile("(?<secret>(?<![a-z0-9+])[a-z0-9+/]{84,86}==)"),
            compile("(?<secret>[\\w~.-]{3}\\dQ~[\\w~.-]{31,34}|dapi\\p{XDigit}{32})"));

    /** What Lakeferry's own help and error messages show in the position of a credential. */
    private static final List<String> PLACEHOLDERS = List.of("password", MASK);

    private CredentialPatterns() {}

    private static Pattern compile(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    public static boolean containsCredential(String text) {
        return !findCredentials(text).isEmpty();
    }

    static List<String> findCredentials(String text) {
        List<String> credentials = new ArrayList<>();
        replaceCredentials(text, credential -> {
            credentials.add(credential);
            return MASK;
        });
        return credentials;
    }

    static String maskCredentials(String text) {
        return replaceCredentials(text, _ -> MASK);
    }

    private static String replaceCredentials(String text, UnaryOperator<String> replacement) {
        String result = text;
        for (Pattern pattern : PATTERNS) {
            String input = result;
            result = pattern.matcher(input).replaceAll(match -> {
                String secret = match.group("secret");
                return Matcher.quoteReplacement(input.substring(match.start(), match.start("secret"))
                        + (PLACEHOLDERS.contains(secret) ? secret : replacement.apply(secret))
                        + input.substring(match.end("secret"), match.end()));
            });
        }
        return result;
    }
}
