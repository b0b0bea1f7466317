package dev.lakeferry.common.auth;

import dev.lakeferry.common.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Removes credentials from text that leaves the process: those that {@link CredentialPatterns} recognizes, and the
 * values that have been registered. It is thread-safe.
 */
public final class Redactor {
    /** The redactor of the running command, with which its inputs are registered as they are read. */
    public static final ScopedValue<Redactor> CURRENT = ScopedValue.newInstance();

    /** A registered value of at least this length is masked even within a word. */
    private static final int MIN_SUBSTRING_LENGTH = 10;

    /** Masking a short word or number wherever it occurs would damage messages, and the gaps would reveal it. */
    private static final Pattern COMMON_TOKEN = Pattern.compile("(?s).{0,3}|[a-z]+|\\d+");

    /** The free-text fields of reports and statuses. Programs compare the other fields, which must not change. */
    private static final Set<String> MESSAGE_FIELDS =
            Set.of("message", "warnings", "badRecords", "failedFiles", "lockWait");

    /** Longer values come first, because one value can contain another. */
    private final Map<String, Pattern> patternsBySecret = new ConcurrentSkipListMap<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** Returns {@link #CURRENT}, or a new redactor if no command is running on this thread. */
    public static Redactor getCurrent() {
        return CURRENT.isBound() ? CURRENT.get() : new Redactor();
    }

    public void registerSecrets(List<SecretValue> secrets) {
        secrets.forEach(secret -> registerSecret(secret.reveal()));
    }

    public void registerSecret(String value) {
        String secret = value.strip();
        if (secret.length() >= MIN_SUBSTRING_LENGTH) {
            patternsBySecret.put(secret, Pattern.compile(secret, Pattern.LITERAL | Pattern.CASE_INSENSITIVE));
        } else if (!COMMON_TOKEN.matcher(secret).matches()) {
            patternsBySecret.put(secret, Pattern.compile("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})"));
        }
    }

    /** Registers the credentials within {@code input}, so that they are masked if a parser quotes only a part of it. */
    public void registerCredentialsIn(String input) {
        for (String credential : CredentialPatterns.findCredentials(input)) {
            registerSecret(credential);
            registerSecret(credential.split("[&;]", 2)[0]);
        }
    }

    public String redact(String text) {
        // Patterns come first: a registered value may be part of the syntax by which another credential is recognized.
        String redacted = CredentialPatterns.maskCredentials(text);
        for (Pattern secret : patternsBySecret.values()) {
            redacted = secret.matcher(redacted).replaceAll(CredentialPatterns.MASK);
        }
        return redacted;
    }

    /** Returns a report or a status with its messages redacted. */
    @SuppressWarnings("unchecked") // The result is read as the class of the argument.
    public <T> T redactMessages(T report) {
        JsonNode original = Json.read(Json.write(report), JsonNode.class);
        JsonNode redacted = redactTree(original.deepCopy(), false);
        return redacted.equals(original) ? report : (T) Json.read(Json.write(redacted), report.getClass());
    }

    /** Redacts every string in {@code json}, in place. */
    public JsonNode redactStrings(JsonNode json) {
        return redactTree(json, true);
    }

    private JsonNode redactTree(JsonNode node, boolean isMessage) {
        if (node instanceof ObjectNode object) {
            object.properties()
                    .forEach(field -> field.setValue(
                            redactTree(field.getValue(), isMessage || MESSAGE_FIELDS.contains(field.getKey()))));
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, redactTree(array.get(i), isMessage));
            }
        }
        return isMessage && node.isString() ? StringNode.valueOf(redact(node.stringValue())) : node;
    }
}
