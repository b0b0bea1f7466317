package dev.lakeferry.common;

import com.fasterxml.jackson.annotation.JsonInclude;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Serializes and deserializes the plans and reports that the operator and the workers exchange. */
public final class Json {
    /** Stored JSON and digests depend on Jackson 2's defaults, such as properties in declaration order. */
    private static final ObjectMapper MAPPER = JsonMapper.builderWithJackson2Defaults()
            .changeDefaultPropertyInclusion(
                    _ -> JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .addModule(RecordInstantiator.createModule())
            .build();

    private Json() {}

    /** Creates and caches the serializer and deserializer of {@code type}, which its first use would otherwise do. */
    public static void prepareType(Class<?> type) {
        MAPPER.readerFor(type);
        MAPPER.writerFor(type);
    }

    /** Returns {@code value} as one line of JSON. Equal values produce equal text. */
    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    /**
     * Parses {@code json} as a {@code type}.
     *
     * @throws JacksonException if {@code json} is malformed, does not match {@code type} or has an unknown property
     */
    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }
}
