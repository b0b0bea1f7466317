package dev.lakeferry.connector.local;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.Glob;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Imports the local paths of ingestr. For a glob, the Connection is the directory before the first wildcard; for a file,
 * it is the parent directory.
 */
final class LocalImporter implements ConnectionImporter {
    @Override
    public List<String> getUriSchemes() {
        return List.of("csv", "file");
    }

    @Override
    public String getUriExample() {
        return "csv://FILE, file://PATH";
    }

    @Override
    public ImportedConnection importUri(String name, ConnectionUri uri, Role role) {
        String path = uri.address();
        Map<String, String> fileOptions = uri.scheme().equals("csv") ? Map.of("format", "csv") : Map.of();
        if (role == Role.DESTINATION && hasOutputExtension(path)) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONNECTION_URI, "it must name a directory, because each load writes new files");
        }
        if (role == Role.DESTINATION || Files.isDirectory(Path.of(path))) {
            return ImportedConnection.forVolume(name, ConnectionType.LOCAL, Path.of(path), fileOptions);
        }
        Matcher wildcard = Pattern.compile("[*?\\[{]").matcher(path);
        boolean isFile = Files.exists(Path.of(path));
        int globStart = path.lastIndexOf('/', !isFile && wildcard.find() ? wildcard.start() : path.length()) + 1;
        Map<String, String> optionsWithGlob = new TreeMap<>(fileOptions);
        optionsWithGlob.put("path", isFile ? Glob.escape(path.substring(globStart)) : path.substring(globStart));
        return ImportedConnection.forVolume(
                name, ConnectionType.LOCAL, Path.of(path.substring(0, globStart)), optionsWithGlob);
    }

    private static boolean hasOutputExtension(String path) {
        return Arrays.stream(FilesDestinationSpec.Format.values())
                .anyMatch(format -> path.toLowerCase(Locale.ROOT)
                        .endsWith("." + format.toFileFormat().getSpecName()));
    }
}
