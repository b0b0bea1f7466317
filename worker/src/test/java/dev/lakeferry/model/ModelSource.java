package dev.lakeferry.model;

import java.util.List;

/** The source of one Sync in a history. */
interface ModelSource {
    /** Returns the Connection named {@code source}, and its Secret. */
    String getConnectionManifest();

    /** Returns the fields of the Stream that select the data. */
    String getStreamFields();

    /** Returns the current version of each item that the Stream selects. */
    List<SourceItem> getSelectedItems();

    /** Returns whether anything but the names of the resources shows that this source gave the {@code loadedItems}. */
    boolean provesIdentity(List<SourceItem> loadedItems);

    void addItem(List<SourceItem.Row> rows) throws Exception;

    /** Makes the same data available under another name, and returns a description of the change. */
    String changeAddress() throws Exception;
}
