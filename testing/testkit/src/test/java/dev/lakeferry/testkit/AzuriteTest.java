package dev.lakeferry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import org.junit.jupiter.api.Test;

@IntegrationTest
class AzuriteTest {
    private final Azurite azurite = Azurite.getShared();

    @Test
    void isolatesSecondAccount() {
        String container;
        try (Azurite second = azurite.getSecondAccount()) {
            container = second.createContainer();
            assertThat(second.getAccountKey()).isNotEqualTo(azurite.getAccountKey());
        }

        assertThat(azurite.getServiceClient().getBlobContainerClient(container).exists())
                .isFalse();
    }

    @Test
    void enforcesSasPermissionsAndExpiry() {
        String container = azurite.createContainer();
        BinaryData data = BinaryData.fromString("x");
        createClient(container, azurite.generateAccountSas()).getBlobClient("a").upload(data);
        BlobContainerClient reader = createClient(container, azurite.generateContainerSas(container, "rl"));

        assertThat(reader.listBlobs()).hasSize(1);
        assertThatThrownBy(() -> reader.getBlobClient("b").upload(data)).hasMessageContaining("403");
        assertThatThrownBy(() -> createClient(container, azurite.generateExpiredSas(container))
                        .getBlobClient("a")
                        .downloadContent())
                .hasMessageContaining("403");
    }

    private BlobContainerClient createClient(String container, String sas) {
        return new BlobContainerClientBuilder()
                .endpoint(azurite.getEndpoint() + "/" + container + "?" + sas)
                .buildClient();
    }
}
