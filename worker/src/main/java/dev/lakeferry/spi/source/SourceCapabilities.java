package dev.lakeferry.spi.source;

/**
 * The properties of a source on which load policies depend.
 *
 * @param supportsSkippingItems whether later items can be loaded if a bad one is not
 * @param hasModificationTimes whether {@link SourceItem#modified} orders the items, also among those of other sources
 */
public record SourceCapabilities(boolean supportsSkippingItems, boolean hasModificationTimes) {
    public static final SourceCapabilities FILES = new SourceCapabilities(true, true);
    public static final SourceCapabilities RANGES = new SourceCapabilities(false, false);
}
