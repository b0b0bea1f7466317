package dev.lakeferry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Redactor;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Encodes log events without credentials, including those in the exception messages of libraries. */
public final class RedactingJsonEncoder extends JsonEncoder {
    private final Redactor redactor = new Redactor();

    @Override
    public byte[] encode(ILoggingEvent event) {
        String line = new String(super.encode(event), UTF_8);
        try {
            return (Json.write(redactor.redactStrings(Json.read(line, JsonNode.class))) + "\n").getBytes(UTF_8);
        } catch (JacksonException e) {
            return redactor.redact(line).getBytes(UTF_8);
        }
    }
}
