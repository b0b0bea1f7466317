package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.api.stream.BinaryEncoding;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes base64 or hexadecimal, and rejects a text whose encoding would be a guess. */
final class BinaryParser implements ValueParser {
    private final BytesVector values;
    private final boolean isProvisional;
    private final @Nullable BinaryEncoding declaredEncoding;
    private final Supplier<LocaleHints> localeHints;

    BinaryParser(
            BytesVector values,
            Column.TypeSource typeSource,
            ValueFormat valueFormat,
            Supplier<LocaleHints> localeHints) {
        this.values = values;
        this.isProvisional = typeSource == Column.TypeSource.PROVISIONAL;
        this.declaredEncoding = valueFormat.binaryEncoding();
        this.localeHints = localeHints;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        if (isProvisional) {
            return ParseResult.NOT_BINARY;
        }
        BinaryText form = BinaryText.classify(bytes, from, to);
        BinaryEncoding encoding = findEncoding(form, to - from);
        if (encoding == null) {
            return ParseResult.AMBIGUOUS_BINARY;
        }
        try {
            String text = new String(bytes, from, to - from, ISO_8859_1);
            boolean hasPrefix = form == BinaryText.ESCAPED_HEX || form == BinaryText.PREFIXED_HEX;
            byte[] value = encoding == BinaryEncoding.HEX
                    ? HexFormat.of().parseHex(text, hasPrefix ? BinaryText.PREFIX_LENGTH : 0, text.length())
                    : Base64.getDecoder().decode(text);
            values.put(row, value, 0, value.length);
            return ParseResult.SUCCESS;
        } catch (IllegalArgumentException e) {
            return ParseResult.NOT_BINARY;
        }
    }

    private @Nullable BinaryEncoding findEncoding(BinaryText form, int length) {
        if (declaredEncoding != null && form != BinaryText.ESCAPED_HEX) {
            return declaredEncoding;
        }
        return switch (form) {
            case ESCAPED_HEX -> BinaryEncoding.HEX;
            case PREFIXED_HEX ->
                length % 4 == 0 && localeHints.get().getBinaryEvidence().isMostlyBase64() ? null : BinaryEncoding.HEX;
            case BARE_HEX, AMBIGUOUS -> localeHints.get().getBinaryEvidence().findEncoding();
            case OTHER -> BinaryEncoding.BASE64;
        };
    }
}
