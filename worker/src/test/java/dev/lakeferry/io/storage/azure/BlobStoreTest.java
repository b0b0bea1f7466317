package dev.lakeferry.io.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.azure.Request;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlobStoreTest extends EmulatedStoreContract {
    @Override
    String getEndpoint() {
        return Azurite.getShared().getEndpoint();
    }

    @Test
    void excludesOtherDirectoryMarkersAndListsEmptyFiles() {
        putObject("d", "");
        getContainer().getBlobClient("d").setMetadata(Map.of("is_directory", "True"));
        putObject("e/", "");
        putObject("empty.csv", "");
        assertThat(listObjects("")).extracting(StoredObject::path).containsExactly("empty.csv");
        assertThat(getListRequests()).isNotEmpty().noneMatch(Request::isDataLake);
    }
}
