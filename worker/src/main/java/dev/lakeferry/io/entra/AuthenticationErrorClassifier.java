package dev.lakeferry.io.entra;

import static java.util.stream.Collectors.joining;

import com.azure.identity.CredentialUnavailableException;
import com.microsoft.aad.msal4j.MsalServiceException;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.http.HttpClientFactory;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Translates an error from acquiring a token to a failure. Entra's message is omitted, because it quotes the request.
 */
final class AuthenticationErrorClassifier {
    private static final Pattern ENTRA_CODE = Pattern.compile("AADSTS(\\d+)");

    private AuthenticationErrorClassifier() {}

    /** Returns the failure for {@code e}. {@code route} describes the authority host and its proxy. */
    static Failure classifyError(AzureAuth.Entra auth, String route, RuntimeException e) {
        Failure failure = ExceptionUtils.throwableOfType(e, Failure.class);
        if (failure != null) {
            return failure;
        }
        String messagePrefix = "cannot authenticate to Microsoft Entra as the "
                + (auth instanceof AzureAuth.ServicePrincipal ? "service principal" : "default identity");
        if (ExceptionUtils.indexOfType(e, CertificateException.class) >= 0) {
            return new Failure.Misconfigured(
                    ErrorCode.TLS_VERIFICATION_FAILED,
                    "%s: the certificate of %s is not trusted, or is for another host. %s"
                            .formatted(messagePrefix, route, HttpClientFactory.UNTRUSTED_CERTIFICATE_HINT));
        }
        String causeMessages = ExceptionUtils.getThrowableList(e).stream()
                .map(cause -> Objects.toString(cause.getMessage(), ""))
                .collect(joining("\n"));
        MsalServiceException serviceException = ExceptionUtils.throwableOfType(e, MsalServiceException.class);
        Integer status = serviceException == null ? null : serviceException.statusCode();
        boolean isTransient = status != null && (status >= 500 || status == 429);
        Matcher code = ENTRA_CODE.matcher(causeMessages);
        if (code.find() && !isTransient) {
            return new Failure.Misconfigured(
                    ErrorCode.ENTRA_AUTHENTICATION_FAILED,
                    "%s (%s). %s".formatted(messagePrefix, code.group(), getHint(code.group(1))));
        }
        if (causeMessages.contains("Identity not found") || causeMessages.contains("not been assigned")) {
            return new Failure.Misconfigured(
                    ErrorCode.ENTRA_AUTHENTICATION_FAILED,
                    messagePrefix
                            + ": this machine does not have that managed identity. Correct the Connection's clientId");
        }
        if (e instanceof CredentialUnavailableException && !isTransient) {
            return new Failure.Misconfigured(
                    ErrorCode.ENTRA_AUTHENTICATION_FAILED, messagePrefix + ": " + describeMissingIdentity(auth));
        }
        return new Failure.Transient(
                ErrorCode.SERVICE_UNAVAILABLE,
                "%s: no token from %s (%s). Check the authority host and the network"
                        .formatted(
                                messagePrefix,
                                route,
                                status != null
                                        ? status
                                        : ExceptionUtils.getRootCause(e)
                                                .getClass()
                                                .getSimpleName()));
    }

    private static String describeMissingIdentity(AzureAuth.Entra auth) {
        if (auth instanceof AzureAuth.DefaultCredential identity && identity.excludesManagedIdentity()) {
            return "no workload identity is available, and a Connection with spec.serviceAccountName does not use the node's managed identity. "
                    + "Enable Azure's workload identity webhook in the cluster, and annotate the ServiceAccount with azure.workload.identity/client-id. "
                    + "To use a managed identity, set the Connection's clientId. Outside a cluster, run az login";
        }
        return "no credential is available. In a cluster, install Azure's workload identity webhook and annotate the "
                + "ServiceAccount with azure.workload.identity/client-id; elsewhere run az login. Or set spec.secretRef";
    }

    private static String getHint(String code) {
        return switch (code) {
            case "7000215" -> "The client_secret is wrong. It must be the secret's value, not its id";
            case "7000222" -> "The client_secret has expired. Put a new one in the Secret";
            case "700016" -> "The tenant has no application with this client id. Check both ids";
            case "90002", "900023" ->
                "There is no such tenant in this cloud. Check the tenant id and the authority host";
            case "70021", "700211", "700212", "700213", "70025" ->
                "Give the identity a federated credential with this cluster's issuer, and the subject "
                        + "system:serviceaccount:NAMESPACE:NAME of the Connection's ServiceAccount";
            default -> "Look up the error code at https://login.microsoftonline.com/error";
        };
    }
}
