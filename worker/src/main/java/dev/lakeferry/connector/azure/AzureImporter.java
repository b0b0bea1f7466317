package dev.lakeferry.connector.azure;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.auth.AzureUri;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Imports the Azure connections of ingestr and Bruin. */
final class AzureImporter implements ConnectionImporter {
    @Override
    public List<String> getUriSchemes() {
        return List.of("az", "adls", "abfss");
    }

    @Override
    public String getUriExample() {
        return "az://?account_name=..&account_key=.. (or adls, abfss)";
    }

    @Override
    public ImportedConnection importUri(String name, ConnectionUri uri, Role role) {
        Set<String> extraParameters = role == Role.SOURCE ? Set.of() : Set.of("layout", "api_version");
        return importParameters(name, AzureUri.parseParameters(uri.scheme() + "://" + uri.address(), extraParameters));
    }

    @Override
    public Optional<String> getBruinPlatform() {
        return Optional.of("adls");
    }

    @Override
    public ImportedConnection importBruinConnection(String name, Map<String, String> fields, Path configFile) {
        return importParameters(name, fields);
    }

    /**
     * Creates an Azure Connection from {@code parameters}, which has the parameter names of ingestr URIs and Bruin
     * connections.
     */
    private static ImportedConnection importParameters(String name, Map<String, String> parameters) {
        ObjectNode azure = JsonNodeFactory.instance.objectNode();
        Map<String, String> secretData = new TreeMap<>();
        Map<String, String> fileOptions = new TreeMap<>();
        parameters.forEach((key, value) -> {
            switch (key) {
                case "account_name" -> azure.put("accountName", value);
                case "account_host" -> azure.put("endpoint", value);
                case "layout" -> fileOptions.put(key, value);
                case "account_key", "sas_token", "connection_string", "tenant_id", "client_id", "client_secret" ->
                    secretData.put(key, value);
                default -> {}
            }
        });
        return new ImportedConnection(name, ConnectionType.AZURE, azure, secretData, fileOptions);
    }
}
