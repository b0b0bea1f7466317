package dev.lakeferry.io;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import dev.lakeferry.common.error.ConcurrentChangeException;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Thrown if malformed input prevents further reading. The reader adds the file name to the message. */
public class FormatException extends RuntimeException {
    private final ErrorCode errorCode;
    /** The line or the record that is malformed, or null if the error has no such position. */
    private final SourceLocation.@Nullable Position position;

    public FormatException(ErrorCode errorCode, String message) {
        super(message);
        this.errorCode = errorCode;
        position = null;
    }

    public FormatException(ErrorCode errorCode, long line, String message) {
        this(errorCode, SourceLocation.Unit.LINE, line, message);
    }

    public FormatException(ErrorCode errorCode, SourceLocation.Unit unit, long number, String message) {
        super(message);
        this.errorCode = errorCode;
        position = new SourceLocation.Position(unit, number);
    }

    public static FormatException notUtf8(long line) {
        return new FormatException(
                ErrorCode.INVALID_TEXT_ENCODING,
                line,
                "the text is not valid UTF-8. Set files.encoding to the file's character set, such as windows-1252");
    }

    /**
     * Converts an exception from reading {@code file} to the failure to report. Corrupt input raises an {@link IOException}
     * or a {@code FormatException}; any other exception is a defect, and must not mark the file as bad.
     *
     * @param formatName the format or compression that an {@link IOException} shows to be corrupt
     * @return the same exception, if it comes from the store and not from the bytes
     */
    public static RuntimeException translateError(String file, String formatName, Exception e) {
        SourceLocation location = SourceLocation.of(file);
        return switch (e) {
            case FormatException formatException -> formatException.toFailure(location);
            case CharacterCodingException _ ->
                new Failure.BadData(
                                ErrorCode.INVALID_TEXT_ENCODING,
                                "some bytes are not valid in its character set. Check files.encoding",
                                e)
                        .withLocation(location);
            case ZstdIOException zstd
            when zstd.getErrorCode() == Zstd.errFrameParameterWindowTooLarge() ->
                new Failure.BadData(
                                ErrorCode.FORMAT_LIMIT_EXCEEDED,
                                "the zstd data needs a window larger than the limit of 128 MiB. Compress it without --long",
                                e)
                        .withLocation(location);
            case ZstdIOException _ -> createCorruptFileFailure("zstd", e).withLocation(location);
            case IOException _ -> createCorruptFileFailure(formatName, e).withLocation(location);
            case Failure failure -> failure;
            case ConcurrentChangeException change -> change;
            default -> new Failure.Internal("internal error while reading %s: %s".formatted(file, e), e);
        };
    }

    private Failure toFailure(SourceLocation file) {
        return new Failure.BadData(errorCode, requireNonNull(getMessage()), this)
                .withLocation(position == null ? file : file.withPosition(position.unit(), position.number()));
    }

    private static Failure createCorruptFileFailure(String formatName, Exception cause) {
        return new Failure.BadData(
                ErrorCode.CORRUPT_FILE,
                "the %s data is corrupt or truncated. Upload the file again".formatted(formatName),
                cause);
    }
}
