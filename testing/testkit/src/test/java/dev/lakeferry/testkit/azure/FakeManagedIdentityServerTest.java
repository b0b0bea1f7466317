package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.IntegrationTest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@IntegrationTest
class FakeManagedIdentityServerTest {
    @AutoClose
    private final FakeManagedIdentityServer identity = FakeManagedIdentityServer.start();

    @Test
    void authenticatesOnlyAssignedIdentities() {
        identity.assignIdentity("loader");

        assertThat(createReadBlobCommand().runForOutput()).isEqualTo("hello\n");
        assertThat(createReadBlobCommand()
                        .withEnvironment("AZURE_CLIENT_ID", "loader")
                        .runForOutput())
                .isEqualTo("hello\n");
        assertThat(createReadBlobCommand()
                        .withEnvironment("AZURE_CLIENT_ID", "stranger")
                        .run()
                        .exitStatus())
                .isNotZero();
        assertThat(identity.getRequests()).startsWith(FakeManagedIdentityServer.SYSTEM_ASSIGNED, "loader", "stranger");
    }

    private Command createReadBlobCommand() {
        Azurite azurite = Azurite.getSharedSecure();
        String container = azurite.createContainer();
        azurite.upload(container, "a", "hello".getBytes(UTF_8));
        Command command = Command.of(ReadBlob.createCommandLine(azurite.getEndpoint() + "/" + container + "/a")
                        .toArray(String[]::new))
                .withCleanEnvironment()
                .withLoopbackTrust();
        identity.getEnvironment().forEach(command::withEnvironment);
        return command;
    }
}
