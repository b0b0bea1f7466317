package dev.lakeferry.io.storage.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import dev.lakeferry.io.storage.ObjectStoreContract;
import dev.lakeferry.io.storage.StoredObject;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class AzureStoreContract extends ObjectStoreContract {
    /** Returns a client of the store's container, for test setup. */
    abstract BlobContainerClient getContainer();

    @Override
    protected void putObject(String path, String content) {
        getContainer().getBlobClient(path).upload(BinaryData.fromString(content), /* overwrite= */ true);
    }

    @Override
    protected void deleteObject(String path) {
        getContainer().getBlobClient(path).delete();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hdi_isfolder", "Hdi_isfolder"})
    void excludesDirectoryMarkers(String key) {
        putObject("d.csv", "");
        getContainer().getBlobClient("d.csv").setMetadata(Map.of(key, "true"));
        putObject("d.csv/p.csv", "x");
        assertThat(listObjects("")).extracting(StoredObject::path).containsExactly("d.csv/p.csv");
        assertThat(getStore().find("d.csv")).isEmpty();
    }

    @Test
    void reportsPathOfAppendBlobAsTaken() {
        getContainer().getBlobClient("log").getAppendBlobClient().create();

        assertThat(getStore().publish(stageFile("log", new byte[5]))).isEqualTo(ObjectStore.PublishResult.PATH_TAKEN);
    }

    @Test
    void readsGrowingAppendBlob() {
        AppendBlobClient appendBlob = getContainer().getBlobClient("log").getAppendBlobClient();
        appendBlob.create();
        appendBlob.appendBlock(new ByteArrayInputStream("one".getBytes(UTF_8)), 3);
        StoredObject listed = listObjects("").getFirst();
        assertThat(getStore().read(listed, 0, new byte[3], 3)).isEqualTo(Appendability.POSSIBLE);
        appendBlob.appendBlock(new ByteArrayInputStream("two".getBytes(UTF_8)), 3);
        assertThat(read(listed, 0, 3)).isEqualTo("one");

        appendBlob.create(/* overwrite= */ true);
        appendBlob.appendBlock(new ByteArrayInputStream("x".getBytes(UTF_8)), 1);
        assertThatThrownBy(() -> read(listed, 0, 3)).isInstanceOf(ObjectChangedException.class);
    }
}
