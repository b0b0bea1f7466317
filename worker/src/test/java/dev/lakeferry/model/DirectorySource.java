package dev.lakeferry.model;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** CSV files in the subdirectories {@code a} and {@code b} of a local directory. */
final class DirectorySource implements ModelSource {
    private static final List<String> GLOBS = List.of("**/*.csv", "a/*.csv", "b/*.csv");

    private final Random random;
    private final String prefix;
    private final Map<String, SourceItem> files = new TreeMap<>();
    private Path root;
    private boolean isPrefixInConnection;
    private String glob = GLOBS.getFirst();
    private int writeCount;

    /** The Syncs of a history start with the same {@code root}, and each has its own {@code prefix}. */
    DirectorySource(Random random, Path root, String prefix) {
        this.random = random;
        this.root = root;
        this.prefix = prefix;
    }

    @Override
    public String getConnectionManifest() {
        return Manifests.formatLocalConnection("source", isPrefixInConnection ? root.resolve(prefix) : root);
    }

    @Override
    public String getStreamFields() {
        return "files: {path: '%s'}".formatted(isPrefixInConnection ? glob : prefix + "/" + glob);
    }

    @Override
    public List<SourceItem> getSelectedItems() {
        return files.values().stream()
                .filter(file -> glob.startsWith("*") || file.name().charAt(0) == glob.charAt(0))
                .toList();
    }

    @Override
    public boolean provesIdentity(List<SourceItem> loadedItems) {
        return getSelectedItems().stream().anyMatch(file -> !file.rows().isEmpty() && loadedItems.contains(file));
    }

    @Override
    public void addItem(List<SourceItem.Row> rows) throws IOException {
        writeFile(new SourceItem(createFileName(), rows, false));
    }

    String createFileName() {
        return "%s/%d.csv".formatted(random.nextBoolean() ? "a" : "b", writeCount);
    }

    SourceItem pickFile() {
        return List.copyOf(files.values()).get(random.nextInt(files.size()));
    }

    void writeFile(SourceItem file) throws IOException {
        String content = file.isUnrelated()
                ? "<html><head><title>503</title></head>\n<body>Service Unavailable</body></html>\n"
                : file.rows().isEmpty()
                        ? ""
                        : file.rows().stream()
                                .map(row -> row.id() + "," + row.code() + "\n")
                                .collect(joining("", "id,code\n", ""));
        Path path = root.resolve(prefix).resolve(file.name());
        Files.createDirectories(path.getParent());
        Files.setLastModifiedTime(Files.writeString(path, content), FileTime.from(++writeCount, TimeUnit.HOURS));
        files.put(file.name(), file);
    }

    String editGlob() {
        glob = GLOBS.get(random.nextInt(GLOBS.size()));
        return glob;
    }

    @Override
    public String changeAddress() throws IOException {
        if (random.nextInt(3) == 0) {
            isPrefixInConnection = !isPrefixInConnection;
            return "move the prefix between the Connection and the glob";
        }
        Path newRoot = Files.createDirectory(root.resolveSibling(root.getFileName() + "-" + prefix));
        Files.move(root.resolve(prefix), newRoot.resolve(prefix));
        root = newRoot;
        return "move the directory";
    }
}
