package dev.lakeferry.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.parse.ParseResult;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Thrown if a text is invalid JSON, or JSON that cannot be loaded. */
public final class JsonSyntaxException extends IOException {
    public enum Kind {
        SYNTAX,
        TOO_DEEP,
        UNPAIRED_SURROGATE
    }

    private final Kind kind;
    private final int offset;
    private final @Nullable JsonParserFeature requiredFeature;

    JsonSyntaxException(Kind kind, String message, int offset, @Nullable JsonParserFeature requiredFeature) {
        super(message);
        this.kind = kind;
        this.offset = offset;
        this.requiredFeature = requiredFeature;
    }

    static JsonSyntaxException createUnexpectedToken(
            String expectedToken, byte[] bytes, int position, int end, @Nullable JsonParserFeature requiredFeature) {
        int found =
                position < end ? new String(bytes, position, Math.min(4, end - position), UTF_8).codePointAt(0) : -1;
        String actual = found < 0
                ? "the record ends"
                : Character.isISOControl(found)
                        ? "found U+%04X".formatted(found)
                        : "found '%s'".formatted(Character.toString(found));
        return new JsonSyntaxException(
                Kind.SYNTAX, "expected %s, but %s".formatted(expectedToken, actual), position, requiredFeature);
    }

    public Kind getKind() {
        return kind;
    }

    /** Returns the offset of the error in the scanned array. */
    public int getOffset() {
        return offset;
    }

    public Optional<JsonParserFeature> findRequiredFeature() {
        return Optional.ofNullable(requiredFeature);
    }

    /** Returns the equivalent result for a value that was being parsed into a column. */
    public ParseResult toParseResult() {
        return kind == Kind.TOO_DEEP ? ParseResult.TOO_DEEP : ParseResult.INVALID_FORMAT;
    }
}
