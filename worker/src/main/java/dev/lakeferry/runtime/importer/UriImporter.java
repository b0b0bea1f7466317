package dev.lakeferry.runtime.importer;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.Messages;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Imports the URIs of {@code lakeferry ingest}. Error messages never quote a component that could be a credential. */
public final class UriImporter {
    private static final Pattern SCHEME = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9]{0,19})(?:\\+\\w+)?://(.*)");

    private final List<ConnectionImporter> importers;

    public UriImporter(List<ConnectionImporter> importers) {
        this.importers = importers;
    }

    public ImportedConnection importUri(String name, String uri, ConnectionImporter.Role role) {
        Matcher matcher = SCHEME.matcher(uri.strip());
        String scheme = matcher.matches() ? matcher.group(1).toLowerCase(Locale.ROOT) : "";
        try {
            return getImporter(scheme)
                    .importUri(name, new ConnectionImporter.ConnectionUri(scheme, matcher.group(2)), role);
        } catch (Failure.Misconfigured e) {
            throw new Failure.Misconfigured(
                    e.getErrorCode(),
                    "%s: %s"
                            .formatted(
                                    role == ConnectionImporter.Role.SOURCE ? "--source-uri" : "--dest-uri",
                                    e.getMessage()));
        }
    }

    private ConnectionImporter getImporter(String scheme) {
        for (ConnectionImporter importer : importers) {
            if (importer.getUriSchemes().contains(scheme)) {
                return importer;
            }
        }
        List<String> schemes = importers.stream()
                .flatMap(importer -> importer.getUriSchemes().stream())
                .toList();
        throw new Failure.Misconfigured(
                ErrorCode.INVALID_CONNECTION_URI,
                "it must start with %s, and ://".formatted(Messages.joinAlternatives(schemes)));
    }

    public String formatExamples() {
        return importers.stream().map(ConnectionImporter::getUriExample).collect(joining(", "));
    }
}
