package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The formats of the files that a Stream reads. The worker has a {@code FormatFactory} for each. */
public enum FileFormat {
    @JsonProperty("csv")
    CSV(Trait.TEXT),
    @JsonProperty("json")
    JSON(Trait.TEXT, Trait.GROWING_SCHEMA),
    @JsonProperty("jsonl")
    JSONL(Trait.TEXT, Trait.GROWING_SCHEMA),
    @JsonProperty("parquet")
    PARQUET,
    @JsonProperty("avro")
    AVRO;

    public enum Trait {
        /** A position in a file is a line number, not a record number. */
        TEXT,
        /** Any record can add a column. */
        GROWING_SCHEMA
    }

    @SuppressWarnings("ImmutableEnumChecker") // Set.of returns an immutable set.
    private final Set<Trait> traits;

    FileFormat(Trait... traits) {
        this.traits = Set.of(traits);
    }

    public boolean hasTrait(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns the name of this format in a manifest. */
    public String getSpecName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> listSpecNames() {
        return Arrays.stream(values()).map(FileFormat::getSpecName).toList();
    }
}
