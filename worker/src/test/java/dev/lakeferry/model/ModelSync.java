package dev.lakeferry.model;

import dev.lakeferry.testkit.Manifests;

/** The settings of one Sync and its Stream, which the actions of a history edit. */
final class ModelSync {
    final int index;
    final ModelSource source;
    String syncName;
    String streamName;
    String mode = "Append";
    String onFileChange = "Fail";
    String declaredType;
    boolean keepsProgress;

    /** Whether the source has another name than in the last successful run. */
    boolean hasNewAddress;

    /** Whether the Sync has had several names, so that its own earlier rows can look like those of another Sync. */
    boolean wasRenamed;

    boolean wasStreamRenamed;
    boolean wasColumnRenamed;

    /** Whether the Sync or the Stream has another name than in the last successful run. */
    boolean hasNewName;

    ModelSync(int index, ModelSource source) {
        this.index = index;
        this.source = source;
        this.syncName = "sync" + index;
        this.streamName = "stream" + index;
    }

    String getManifests(ModelDestination destination) {
        String column = "{name: %s, from: code%s}"
                .formatted(destination.getColumn(), declaredType == null ? "" : ", type: '%s'".formatted(declaredType));
        boolean isDeclared = declaredType != null || !destination.getColumn().equals("code");
        String syncFields = "streams: [{name: %s, as: %s}], destination: {connectionRef: {name: target}, %s}, mode: %s"
                .formatted(streamName, destination.getTable(), destination.getDestinationFields(), mode);
        return source.getConnectionManifest()
                + destination.getConnectionManifest()
                + Manifests.formatStream(
                        streamName,
                        "source",
                        source.getStreamFields() + ", primaryKey: [id]"
                                + (isDeclared ? ", columns: [%s]".formatted(column) : ""))
                + Manifests.formatResource(
                        "Sync",
                        syncName,
                        syncFields
                                + (mode.equals("Append") ? ", onFileChange: " + onFileChange : "")
                                + (keepsProgress ? ", onSourceChange: KeepProgress" : ""));
    }
}
