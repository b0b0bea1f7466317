package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How a text file encodes the values of binary columns. */
public enum BinaryEncoding {
    @JsonProperty("Base64")
    BASE64,
    @JsonProperty("Hex")
    HEX
}
