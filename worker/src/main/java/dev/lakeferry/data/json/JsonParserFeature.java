package dev.lakeferry.data.json;

/** A non-standard JSON syntax that a reader can accept. */
public enum JsonParserFeature {
    COMMENTS("allowComments"),
    SINGLE_QUOTES("allowSingleQuotes"),
    UNQUOTED_FIELD_NAMES("allowUnquotedFieldNames"),
    LEADING_ZEROS("allowNumericLeadingZeros"),
    ANY_ESCAPE("allowBackslashEscapingAnyCharacter"),
    CONTROL_CHARACTERS("allowUnquotedControlChars"),
    /** NaN and Infinity as Python writes them, and trailing commas. Always enabled for files. */
    NON_FINITE_AND_TRAILING_COMMA("");

    private final String optionName;

    JsonParserFeature(String optionName) {
        this.optionName = optionName;
    }

    /** Its name in {@code files.json}. */
    public String getOptionName() {
        return optionName;
    }
}
