package dev.lakeferry.spi.source;

import dev.lakeferry.spi.ledger.Checkpoint;
import java.time.Instant;
import java.util.stream.Stream;

/** The files that a Stream selects. Each name is a full one, which starts with {@link Source#getRoot}. */
public non-sealed interface FileDataset extends Dataset {
    /** Lists the current versions of the selected files. */
    Stream<SourceItem> streamFiles();

    /** Returns whether the listing would include a file of this name, once it is old enough. */
    boolean selectsFile(String name, Instant modified);

    /** Returns whether the file {@code name} exists. It need not be selected. */
    boolean hasFile(String name);

    /** Returns whether the listing omits files that are too recent. */
    boolean defersFiles();

    /** Returns the files that the listing omits only because they are too recent. */
    Stream<SourceItem> streamDeferredFiles();

    /**
     * Returns whether {@code file} starts with the bytes that {@code checkpoint} describes, which distinguishes a metadata update or
     * an append from a rewrite. The file must have at least that many bytes.
     *
     * @throws FileChangedException if the listed version can no longer be read
     */
    boolean matchesStoredChecksum(SourceItem file, Checkpoint checkpoint);
}
