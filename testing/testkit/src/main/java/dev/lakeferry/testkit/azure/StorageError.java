package dev.lakeferry.testkit.azure;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** An Azure Storage error response: XML for the Blob API, and JSON for the Data Lake API. */
final class StorageError extends RuntimeException {
    private static final Map<String, String> MESSAGES = Map.ofEntries(
            Map.entry(
                    "AuthenticationFailed",
                    "Server failed to authenticate the request. Make sure the value of Authorization header is formed correctly including the signature."),
            Map.entry("AuthorizationFailure", "This request is not authorized to perform this operation."),
            Map.entry(
                    "AuthorizationPermissionMismatch",
                    "This request is not authorized to perform this operation using this permission."),
            Map.entry("FilesystemNotFound", "The specified filesystem does not exist."),
            Map.entry("PathAlreadyExists", "The specified path already exists."),
            Map.entry("PathNotFound", "The specified path does not exist."),
            Map.entry(
                    "RenameDestinationParentPathNotFound",
                    "The parent directory of the destination path does not exist."),
            Map.entry("ServerBusy", "The server is busy."),
            Map.entry("SourcePathNotFound", "The source path for a rename operation does not exist."));

    private final int status;
    private final String code;
    private final String authenticationDetail;

    StorageError(int status, String code) {
        this(status, code, "");
    }

    StorageError(int status, String code, String authenticationDetail) {
        super(code);
        this.status = status;
        this.code = code;
        this.authenticationDetail = authenticationDetail;
    }

    RawHttpResponse toResponse(Request request) {
        String id = UUID.randomUUID().toString();
        String message =
                "%s\nRequestId:%s\nTime:%s".formatted(MESSAGES.getOrDefault(code, code + "."), id, Instant.now());
        return (request.isDataLake() ? toJsonResponse(message) : toXmlResponse(message))
                .withHeader("x-ms-error-code", code)
                .withHeader("x-ms-request-id", id);
    }

    private RawHttpResponse toJsonResponse(String message) {
        Map<String, Object> error = authenticationDetail.isEmpty()
                ? Map.of("code", code, "message", message)
                : Map.of(
                        "code",
                        code,
                        "message",
                        message,
                        "detail",
                        Map.of("AuthenticationErrorDetail", authenticationDetail));
        return RawHttpResponse.ofJson(status, Map.of("error", error));
    }

    private RawHttpResponse toXmlResponse(String message) {
        return RawHttpResponse.ofText(
                status,
                "application/xml",
                "<?xml version=\"1.0\" encoding=\"utf-8\"?><Error>" + formatElement("Code", code)
                        + formatElement("Message", message)
                        + formatElement("AuthenticationErrorDetail", authenticationDetail)
                        + "</Error>");
    }

    private static String formatElement(String name, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return text.isEmpty() ? "" : "<" + name + ">" + escaped + "</" + name + ">";
    }
}
