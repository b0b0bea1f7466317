package dev.lakeferry.io.storage.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.azure.storage.file.datalake.DataLakeServiceClient;
import com.azure.storage.file.datalake.DataLakeServiceClientBuilder;
import com.azure.storage.file.datalake.DataLakeServiceVersion;
import dev.lakeferry.api.connection.StorageEndpoints;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.auth.SecretValue;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.entra.EntraTokenCredential;
import dev.lakeferry.io.http.AzureHttpClient;
import java.time.Duration;
import reactor.core.publisher.Mono;

/**
 * Builds the SDK clients. The SDK rewrites endpoints: it drops paths, and swaps the labels {@code blob} and {@code
 * dfs}. The clients therefore use placeholder URLs, which are replaced in each request before it is signed.
 */
final class AzureClientFactory {
    private static final String BLOB_PLACEHOLDER_URL = "https://account.blob.invalid";
    private static final String DATA_LAKE_PLACEHOLDER_URL = "https://account.dfs.invalid";

    private static final String TOKEN_SCOPE = "https://storage.azure.com/.default";

    /**
     * The SDK defaults to its newest API version, which regions, gateways and emulators can lack for months. The Data
     * Lake version must be the same.
     */
    private static final BlobServiceVersion BLOB_VERSION = BlobServiceVersion.V2025_01_05;

    private static final DataLakeServiceVersion DATA_LAKE_VERSION = DataLakeServiceVersion.V2025_01_05;

    private AzureClientFactory() {}

    static BlobServiceClient createBlobClient(AzureAccount account, AzureHttpClient http, TaskExecutor taskExecutor) {
        BlobServiceClientBuilder builder = new BlobServiceClientBuilder()
                .endpoint(BLOB_PLACEHOLDER_URL)
                .serviceVersion(BLOB_VERSION)
                .addPolicy(new EndpointRewritePolicy(account.endpoints()))
                .httpClient(http)
                .retryOptions(new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
        return (switch (account.auth()) {
                    case AzureAuth.AccountKey(SecretValue key) ->
                        builder.credential(new StorageSharedKeyCredential(account.name(), key.reveal()));
                    case AzureAuth.SasToken(SecretValue query) -> builder.sasToken(query.reveal());
                    case AzureAuth.Entra identity ->
                        builder.credential(new EntraTokenCredential(
                                identity,
                                TOKEN_SCOPE,
                                account.endpoints().blob().getHost(),
                                http,
                                taskExecutor));
                })
                .buildClient();
    }

    /** Shares the Blob client's pipeline, which signs the requests. The builder still requires a credential. */
    static DataLakeServiceClient createDataLakeClient(AzureAccount account, BlobServiceClient blob) {
        DataLakeServiceClientBuilder builder = new DataLakeServiceClientBuilder()
                .endpoint(DATA_LAKE_PLACEHOLDER_URL)
                .serviceVersion(DATA_LAKE_VERSION)
                .pipeline(blob.getHttpPipeline());
        // A rename must carry the SAS token a second time, for its source.
        return (account.auth() instanceof AzureAuth.SasToken(SecretValue query)
                        ? builder.sasToken(query.reveal())
                        : builder.credential((TokenCredential) _ -> Mono.empty()))
                .buildClient();
    }

    private static final class EndpointRewritePolicy extends HttpPipelineSyncPolicy {
        private final StorageEndpoints endpoints;

        EndpointRewritePolicy(StorageEndpoints endpoints) {
            this.endpoints = endpoints;
        }

        @Override
        protected void beforeSendingRequest(HttpPipelineCallContext context) {
            HttpRequest request = context.getHttpRequest();
            String url = request.getUrl().toString();
            boolean isBlobRequest = url.startsWith(BLOB_PLACEHOLDER_URL);
            String pathAndQuery =
                    url.substring((isBlobRequest ? BLOB_PLACEHOLDER_URL : DATA_LAKE_PLACEHOLDER_URL).length());
            request.setUrl((isBlobRequest ? endpoints.blob() : endpoints.dataLake()) + pathAndQuery);
        }

        @Override
        public HttpPipelinePosition getPipelinePosition() {
            return HttpPipelinePosition.PER_CALL;
        }
    }
}
