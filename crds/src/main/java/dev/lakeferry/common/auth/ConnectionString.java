package dev.lakeferry.common.auth;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.StorageEndpoints;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A parsed Azure Storage connection string. Error messages name fields but never quote their values. */
record ConnectionString(String account, StorageEndpoints endpoints, AzureAuth auth) {
    private static final List<String> FIELD_NAMES = List.of(
            "AccountName",
            "AccountKey",
            "SharedAccessSignature",
            "DefaultEndpointsProtocol",
            "EndpointSuffix",
            "BlobEndpoint",
            "DfsEndpoint",
            "FileEndpoint",
            "QueueEndpoint",
            "TableEndpoint",
            "BlobSecondaryEndpoint",
            "FileSecondaryEndpoint",
            "QueueSecondaryEndpoint",
            "TableSecondaryEndpoint",
            "UseDevelopmentStorage");

    /** The account is the first label of an Azure host name, or the path of an emulator's URL. */
    private static final Pattern ACCOUNT_IN_ENDPOINT = Pattern.compile(
            "https?://(?:(?<label>[a-z0-9]+)(?:-secondary)?\\.(?:[^/]+\\.)?(?:blob|dfs)\\.[^/]+|[^/]+/(?<segment>[a-z0-9]+))");

    /** The storage emulator's fixed account, which Microsoft publishes. */
    private static final String DEVELOPMENT_STORAGE = "AccountName=devstoreaccount1;"
            + "AccountKey=Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==;"
            + "BlobEndpoint=http://127.0.0.1:10000/devstoreaccount1";

    /** {@code specAccountName} is {@code spec.azure.accountName}, which names the account if the text does not. */
    static ConnectionString parse(String text, @Nullable String specAccountName) {
        Map<String, String> fields = parseFields(text);
        if ("true".equalsIgnoreCase(fields.get("UseDevelopmentStorage"))) {
            if (fields.size() > 1) {
                throw createInvalidStringFailure("has other fields in addition to UseDevelopmentStorage");
            }
            return parse(DEVELOPMENT_STORAGE, null);
        }
        String account = fields.get("AccountName");
        if (account == null) {
            account = inferAccountName(fields, specAccountName);
        }
        StorageEndpoints.checkAccountName(account);
        return new ConnectionString(account, parseEndpoints(account, fields), parseAuth(fields));
    }

    /** The SAS connection strings that the Azure portal creates name the account only in their endpoints. */
    private static String inferAccountName(Map<String, String> fields, @Nullable String specAccountName) {
        String endpoint = fields.getOrDefault("BlobEndpoint", fields.get("DfsEndpoint"));
        if (endpoint != null) {
            Matcher matcher =
                    ACCOUNT_IN_ENDPOINT.matcher(StorageEndpoints.parse(endpoint).toString());
            if (matcher.matches()) {
                return requireNonNullElse(matcher.group("label"), matcher.group("segment"));
            }
            if (specAccountName != null) {
                return specAccountName;
            }
        }
        throw createInvalidStringFailure("does not name its account; add AccountName to it");
    }

    private static StorageEndpoints parseEndpoints(String account, Map<String, String> fields) {
        String blob = fields.get("BlobEndpoint");
        String dataLake = fields.get("DfsEndpoint");
        String customEndpoint = blob != null ? blob : dataLake;
        if (customEndpoint == null) {
            String scheme = fields.getOrDefault("DefaultEndpointsProtocol", "https");
            return StorageEndpoints.forAccount(scheme.toLowerCase(Locale.ROOT), account, fields.get("EndpointSuffix"));
        }
        StorageEndpoints derivedEndpoints = StorageEndpoints.fromAddress(customEndpoint);
        return dataLake == null
                ? derivedEndpoints
                : new StorageEndpoints(derivedEndpoints.blob(), StorageEndpoints.parse(dataLake));
    }

    private static AzureAuth parseAuth(Map<String, String> fields) {
        String key = fields.get("AccountKey");
        String token = fields.get("SharedAccessSignature");
        if (key != null && token == null) {
            return AzureAuth.AccountKey.of(key);
        }
        if (token != null && key == null) {
            return AzureAuth.SasToken.of(token);
        }
        throw createInvalidStringFailure("needs exactly one of AccountKey and SharedAccessSignature");
    }

    private static Map<String, String> parseFields(String text) {
        Map<String, String> fields = new HashMap<>();
        List<String> parts = List.of(text.strip().split(";"));
        for (int i = 0; i < parts.size(); i++) {
            String[] pair = parts.get(i).split("=", 2);
            Optional<String> name = FIELD_NAMES.stream()
                    .filter(pair[0].strip()::equalsIgnoreCase)
                    .findFirst();
            if (pair.length < 2 || name.isEmpty()) {
                throw createInvalidStringFailure(
                        "is malformed: its part %d is not a known Name=value field".formatted(i + 1));
            }
            if (fields.put(name.get(), pair[1].strip()) != null) {
                throw createInvalidStringFailure("has the field %s twice".formatted(name.get()));
            }
        }
        return fields;
    }

    private static Failure createInvalidStringFailure(String detail) {
        return new Failure.Misconfigured(ErrorCode.MALFORMED_CREDENTIAL, "the connection string " + detail);
    }
}
