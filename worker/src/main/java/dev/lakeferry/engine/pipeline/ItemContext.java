package dev.lakeferry.engine.pipeline;

import dev.lakeferry.engine.convert.LocaleHintScanner;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;

/** The state that the splits of one item share. It is thread-safe. */
record ItemContext(Source source, SourceItem item, LocaleHintScanner hintScanner, int splitCount) {
    ItemContext(Source source, SourceItem item, TargetSchema targetSchema, int splitCount) {
        this(source, item, new LocaleHintScanner(source, item, targetSchema), splitCount);
    }
}
