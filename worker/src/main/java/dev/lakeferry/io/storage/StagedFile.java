package dev.lakeferry.io.storage;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.UUID;

/** Identifies an uploaded file that can be published. Commit records store it as JSON. */
public record StagedFile(
        @JsonProperty("path") String path,
        @JsonProperty("workPrefix") String workPrefix,
        @JsonProperty("id") UUID id,
        @JsonProperty("size") long size) {
    public StagedFile withSize(long bytes) {
        return new StagedFile(path, workPrefix, id, bytes);
    }

    public String resolveWorkPath() {
        return workPrefix + id;
    }

    /**
     * Determines the result after a rejected rename. Only publishing moves a staged file, so a missing one is either
     * published or lost.
     */
    public ObjectStore.PublishResult resolvePublishResult(ObjectStore store) {
        if (store.find(resolveWorkPath()).isPresent()) {
            return ObjectStore.PublishResult.PATH_TAKEN;
        }
        return store.find(path).filter(file -> file.size() == size).isPresent()
                ? ObjectStore.PublishResult.DONE
                : ObjectStore.PublishResult.LOST;
    }
}
