package dev.lakeferry.spi.destination;

/** A way in which a source's key values can be equal although the text that a destination stores for them differs. */
public enum KeyEquality {
    /** Numbers are equal whatever their trailing fractional zeros: {@code 1}, {@code 1.0} and {@code 1.00}. */
    NUMERIC,
    /** Texts are equal whatever the case of their ASCII letters, as {@code citext} is in the C locale. */
    IGNORE_ASCII_CASE,
    /** Texts are equal if {@link KeyText#foldCase} gives the same result. */
    IGNORE_CASE,
    /** Texts are equal if their Unicode normalization form C is, as under a nondeterministic ICU collation. */
    IGNORE_COMPOSITION,
    /** Both {@link #IGNORE_CASE} and {@link #IGNORE_COMPOSITION} apply. */
    IGNORE_CASE_AND_COMPOSITION,
    /** Texts are equal whatever their trailing spaces, as in {@code char(n)}. */
    IGNORE_TRAILING_SPACES,
    /** Intervals are equal if {@link KeyText#normalizeInterval} gives the same result. */
    INTERVAL,
    /** The source's collation has rules that no destination reproduces, such as ignoring accents. */
    UNSUPPORTED
}
