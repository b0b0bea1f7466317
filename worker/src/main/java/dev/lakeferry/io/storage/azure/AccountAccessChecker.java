package dev.lakeferry.io.storage.azure;

import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.azure.NamespaceDetector.Namespace;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks whether an account accepts a credential, which may be scoped to a single directory. Writes nothing. */
public final class AccountAccessChecker {
    /**
     * The result of a successful check.
     *
     * @param access the operation that succeeded; empty if there was no path to test
     */
    public record CheckResult(
            Optional<String> access, @Nullable Boolean hierarchical) {}

    private final AzureAccount account;
    private final AzureStorage storage;
    private final WorkerContext workerContext;

    public AccountAccessChecker(AzureAccount account, RetryPolicy retryPolicy, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.account = account;
        this.storage = new AzureStorage(account, retryPolicy, workerContext);
    }

    /**
     * Tests access to the account or, if the credential has a narrower scope, to the paths in {@code selections}.
     *
     * @throws Failure if the credential is invalid, or grants access to none of those paths
     */
    public CheckResult checkAccess(List<FileSelection> selections) {
        Optional<String> access;
        NamespaceDetector detector = storage.getNamespaceDetector();
        Optional<List<String>> containers = storage.listFirstContainer(this::indicatesScopedCredential);
        if (containers.isPresent()) {
            detector.detectNamespace(
                    containers.get().isEmpty() ? null : containers.get().getFirst());
            access = Optional.of("listed the containers");
        } else {
            access = probeSelections(selections);
        }
        Namespace namespace = detector.getNamespace();
        return new CheckResult(access, namespace == Namespace.UNKNOWN ? null : namespace == Namespace.HIERARCHICAL);
    }

    private boolean indicatesScopedCredential(ErrorResponse errorResponse) {
        if (errorResponse.isRetryable()) {
            return false;
        }
        if (account.auth() instanceof AzureAuth.SasToken token) {
            // A token for one container or directory fails authentication elsewhere, because the signature covers its
            // path.
            return ErrorHints.checkValidityPeriod(token, workerContext.clock()).isEmpty()
                    && (token.findParameter("sr").isPresent()
                            || !token.findParameter("srt").orElse("").contains("s")
                            || errorResponse.hasCode("AuthorizationPermissionMismatch"));
        }
        return errorResponse.hasCode("AuthorizationPermissionMismatch")
                || (account.endpoints().isOneLake() && errorResponse.status() != 401);
    }

    private Optional<String> probeSelections(List<FileSelection> selections) {
        Failure firstFailure = null;
        for (FileSelection selection : selections) {
            try {
                ObjectStore store = storage.openContainer(selection.container());
                FileSelection.Scope scope = selection.computeScopes().getFirst();
                switch (scope) {
                    case FileSelection.Scope.File(String path) -> store.find(path);
                    case FileSelection.Scope.Listing(String prefix, int maxDepth) ->
                        store.list(prefix, maxDepth).next();
                }
                return Optional.of("looked at '%s/%s'".formatted(selection.container(), scope.prefix()));
            } catch (Failure.Misconfigured e) {
                firstFailure = firstFailure == null ? e : firstFailure;
            }
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
        return Optional.empty();
    }
}
