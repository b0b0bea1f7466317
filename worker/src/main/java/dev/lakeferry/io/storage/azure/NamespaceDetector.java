package dev.lakeferry.io.storage.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.rest.Response;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.file.datalake.DataLakeDirectoryClient;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.AzureAuth;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Determines whether an account has a hierarchical namespace, and caches the result. Not thread-safe. */
final class NamespaceDetector {
    private static final Logger LOG = LoggerFactory.getLogger(NamespaceDetector.class);
    private static final HttpHeaderName HIERARCHICAL_HEADER = HttpHeaderName.fromString("x-ms-is-hns-enabled");

    enum Namespace {
        FLAT,
        HIERARCHICAL,
        UNKNOWN
    }

    private final AzureAccount account;
    private final BlobServiceClient service;
    private final RequestExecutor requestExecutor;
    private Namespace namespace;
    private boolean isDataLakeUnreachable;

    NamespaceDetector(AzureAccount account, BlobServiceClient service, RequestExecutor requestExecutor) {
        this.account = account;
        this.service = service;
        this.requestExecutor = requestExecutor;
        namespace = getConfiguredNamespace(account);
    }

    /** OneLake and directory-scoped SAS tokens imply a hierarchical namespace. Such tokens cannot query it. */
    private static Namespace getConfiguredNamespace(AzureAccount account) {
        if (account.hierarchical() != null) {
            return account.hierarchical() ? Namespace.HIERARCHICAL : Namespace.FLAT;
        }
        boolean hasDirectoryScope = account.auth() instanceof AzureAuth.SasToken token
                && token.findParameter("sr").equals(Optional.of("d"));
        return hasDirectoryScope || account.endpoints().isOneLake() ? Namespace.HIERARCHICAL : Namespace.UNKNOWN;
    }

    /** Returns the namespace that the Connection sets or that was detected, without a request. */
    Namespace getNamespace() {
        return namespace;
    }

    /**
     * Queries the namespace unless it is known.
     *
     * @param container a container that the credential may have access to; null if there is none
     */
    Namespace detectNamespace(@Nullable String container) {
        String action = container == null ? "get information" : "reach the container '%s'".formatted(container);
        if (namespace == Namespace.UNKNOWN) {
            namespace = requestExecutor.execute(
                    action,
                    () -> readAccountInformation(container),
                    errorResponse -> errorResponse.isRetryable() ? Optional.empty() : Optional.of(Namespace.UNKNOWN));
        }
        // No Storage Blob Data role allows Get Account Information, but each allows reading an access control list.
        if (namespace == Namespace.UNKNOWN
                && container != null
                && account.auth() instanceof AzureAuth.Entra
                && !isDataLakeUnreachable) {
            namespace = requestExecutor.execute(
                    action, () -> readAccessControl(container), NamespaceDetector::classifyAccessControlError);
        }
        return namespace;
    }

    /** Reads the response header directly, because the SDK's accessor is always false for a container. */
    private Namespace readAccountInformation(@Nullable String container) {
        Response<?> response = container == null
                ? service.getAccountInfoWithResponse(null, Context.NONE)
                : service.getBlobContainerClient(container).getAccountInfoWithResponse(null, Context.NONE);
        return Boolean.parseBoolean(response.getHeaders().getValue(HIERARCHICAL_HEADER))
                ? Namespace.HIERARCHICAL
                : Namespace.FLAT;
    }

    /** A network error is not retried, because the network of a flat account needs no route to the Data Lake host. */
    private Namespace readAccessControl(String container) {
        DataLakeDirectoryClient root = AzureClientFactory.createDataLakeClient(account, service)
                .getFileSystemClient(container)
                .getDirectoryClient("");
        try {
            root.getAccessControl();
            return Namespace.HIERARCHICAL;
        } catch (RuntimeException e) {
            if (ExceptionUtils.indexOfType(e, IOException.class) < 0) {
                throw e;
            }
            LOG.warn(
                    "cannot detect whether the Azure account '{}' has a hierarchical namespace: no response from {}. "
                            + "Only the Blob endpoint is used. Allow that host, or set spec.azure.hierarchicalNamespace to false",
                    account.name(),
                    account.endpoints().dataLake());
            isDataLakeUnreachable = true;
            return Namespace.UNKNOWN;
        }
    }

    /** A flat account responds with 400, or with the code below if soft delete or blob events are enabled. */
    private static Optional<Namespace> classifyAccessControlError(ErrorResponse errorResponse) {
        if (errorResponse.isRetryable()) {
            return Optional.empty();
        }
        boolean isFlat = errorResponse.status() == 400 || errorResponse.hasCode("EndpointUnsupportedAccountFeatures");
        return Optional.of(isFlat ? Namespace.FLAT : Namespace.UNKNOWN);
    }
}
