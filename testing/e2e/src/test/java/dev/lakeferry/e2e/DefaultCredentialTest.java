package dev.lakeferry.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.azure.FakeManagedIdentityServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests each credential of the default chain that has a fake. {@code AZURE_TOKEN_CREDENTIALS} selects one and disables
 * the others.
 */
class DefaultCredentialTest {
    private static final String ROW = "{\"id\":1}\n";

    private final Azurite azurite = Azurite.getSharedSecure();

    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @AutoClose
    private final FakeManagedIdentityServer managedIdentity = FakeManagedIdentityServer.start();

    @TempDir
    Path tempDirectory;

    private String formatConnection(String name, String azureFields, String specFields) {
        return Manifests.formatResource(
                "Connection",
                name,
                "azure: {accountName: %s, endpoint: '%s', %s}, %s"
                        .formatted(azurite.getAccountName(), azurite.getEndpoint(), azureFields, specFields));
    }

    private Command createCheckCommand(String manifests) {
        return Command.ofLakeferry(
                        "check",
                        "-f",
                        new TestDirectory(tempDirectory)
                                .write("m.yaml", manifests)
                                .toString())
                .withCleanEnvironment();
    }

    private Command createPreviewCommand(String azureFields) {
        String container = azurite.createContainer();
        azurite.upload(container, "a.csv", "id\n1\n".getBytes(UTF_8));
        String manifests = formatConnection("lake", azureFields, "")
                + Manifests.formatStream("t", "lake", "files: {path: '%s/*.csv'}".formatted(container));
        return Command.ofLakeferry(
                        "preview",
                        "-o",
                        "jsonl",
                        "-f",
                        new TestDirectory(tempDirectory)
                                .write("m.yaml", manifests)
                                .toString())
                .withCleanEnvironment();
    }

    private Command withEntra(Command command, FakeEntraServer.Principal principal) {
        return command.withEnvironment("AZURE_AUTHORITY_HOST", entra.getAuthorityHost())
                .withEnvironment("AZURE_TENANT_ID", entra.getTenantId())
                .withEnvironment("AZURE_CLIENT_ID", principal.clientId());
    }

    private Command withManagedIdentity(Command command) {
        managedIdentity.getEnvironment().forEach(command::withEnvironment);
        return command.withLoopbackTrust();
    }

    @Test
    void authenticatesWithWorkloadIdentity() {
        FakeEntraServer.Principal principal = entra.registerPrincipal();
        Path token = new TestDirectory(tempDirectory).write("token", principal.federatedToken());
        assertThat(withEntra(createPreviewCommand(""), principal)
                        .withEnvironment("AZURE_FEDERATED_TOKEN_FILE", token.toString())
                        .withLoopbackTrust()
                        .runForOutput())
                .isEqualTo(ROW);
        assertThat(entra.getRequests())
                .map(FakeEntraServer.TokenRequest::grant)
                .containsExactly(FakeEntraServer.GrantType.ASSERTION);
    }

    @Test
    void authenticatesWithEnvironmentCredential() {
        FakeEntraServer.Principal principal = entra.registerPrincipal();
        assertThat(withEntra(createPreviewCommand(""), principal)
                        .withEnvironment("AZURE_TOKEN_CREDENTIALS", "EnvironmentCredential")
                        .withEnvironment("AZURE_CLIENT_SECRET", principal.clientSecret())
                        .withLoopbackTrust()
                        .runForOutput())
                .isEqualTo(ROW);
    }

    @Test
    void authenticatesWithSystemOrUserAssignedIdentity() {
        String clientId = "00000000-0000-0000-0000-00000000000a";
        assertThat(withManagedIdentity(createPreviewCommand("")).runForOutput()).isEqualTo(ROW);
        Command.Result unassigned = withManagedIdentity(createPreviewCommand("clientId: " + clientId))
                .run();
        assertThat(unassigned.err()).contains("Correct the Connection's clientId");
        assertThat(unassigned.exitStatus()).isEqualTo(2);

        managedIdentity.assignIdentity(clientId);
        assertThat(withManagedIdentity(createPreviewCommand("clientId: " + clientId))
                        .runForOutput())
                .isEqualTo(ROW);
        assertThat(managedIdentity.getRequests())
                .startsWith(FakeManagedIdentityServer.SYSTEM_ASSIGNED)
                .endsWith(clientId);
    }

    /** The group {@code prod} has the environment, the workload identity and the managed identity, in that order. */
    @Test
    void usesNodeIdentityWithServiceAccountOnlyIfClientIdSelectsIt() {
        String clientId = "00000000-0000-0000-0000-00000000000a";
        managedIdentity.assignIdentity(clientId);
        String manifests = formatConnection("workload", "", "serviceAccountName: reader")
                + formatConnection("explicit", "clientId: " + clientId, "serviceAccountName: reader");

        Command.Result result = withManagedIdentity(createCheckCommand(manifests))
                .withEnvironment("AZURE_TOKEN_CREDENTIALS", "prod")
                .run();

        assertThat(result.out()).as(result.err()).contains("workload: failed", "explicit: authenticated");
        assertThat(result.err())
                .contains(
                        "ENTRA_AUTHENTICATION_FAILED",
                        "does not use the node's managed identity",
                        "azure.workload.identity/client-id");
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(managedIdentity.getRequests()).containsOnly(clientId);
    }

    @Test
    void authenticatesEachConnectionWithServiceAccountAsWorkloadIdentity() {
        FakeEntraServer.Principal principal = entra.registerPrincipal();
        Path token = new TestDirectory(tempDirectory).write("token", principal.federatedToken());
        String manifests = formatConnection("first", "", "serviceAccountName: reader")
                + formatConnection("second", "", "serviceAccountName: reader");

        withEntra(withManagedIdentity(createCheckCommand(manifests)), principal)
                .withEnvironment("AZURE_TOKEN_CREDENTIALS", "")
                .withEnvironment("AZURE_FEDERATED_TOKEN_FILE", token.toString())
                .runForOutput();

        assertThat(entra.getRequests())
                .map(FakeEntraServer.TokenRequest::grant)
                .containsExactly(FakeEntraServer.GrantType.ASSERTION, FakeEntraServer.GrantType.ASSERTION);
        assertThat(managedIdentity.getRequests()).isEmpty();
    }

    @Test
    void authenticatesWithAzureCliDespiteServiceAccount() {
        Path script = new TestDirectory(tempDirectory)
                .write("bin/az", "#!/bin/sh\necho '%s'\n".formatted(entra.formatAzureCliToken()));
        assertThat(script.toFile().setExecutable(true)).isTrue();

        String output = withManagedIdentity(
                        createCheckCommand(formatConnection("lake", "", "serviceAccountName: reader")))
                .withEnvironment("AZURE_TOKEN_CREDENTIALS", "")
                .withEnvironment("PATH", script.getParent() + ":/usr/bin:/bin")
                .runForOutput();

        assertThat(output).contains("lake: authenticated");
        assertThat(managedIdentity.getRequests()).isEmpty();
    }

    @Test
    void reportsMissingIdentity() {
        Command.Result result = createPreviewCommand("").withLoopbackTrust().run();
        assertThat(result.err())
                .contains("ENTRA_AUTHENTICATION_FAILED", "no credential is available", "az login")
                .doesNotContain("\tat ");
        assertThat(result.exitStatus()).isEqualTo(2);
    }

    @Test
    void rejectsUntrustedServerCertificate() {
        Command command = createPreviewCommand("");
        managedIdentity.getEnvironment().forEach(command::withEnvironment);
        Command.Result result = command.run();
        assertThat(result.err()).contains("the certificate of " + azurite.getEndpoint() + " is not trusted");
        assertThat(result.exitStatus()).isEqualTo(2);
    }
}
