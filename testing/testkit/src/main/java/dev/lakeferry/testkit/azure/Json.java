package dev.lakeferry.testkit.azure;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** JSON to and from maps and lists. */
final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static String write(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    static JsonNode read(byte[] text) {
        return MAPPER.readTree(text);
    }
}
