package dev.lakeferry.runtime;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.common.path.Glob;
import dev.lakeferry.connector.VolumePath;
import dev.lakeferry.engine.SourcePreview;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.runtime.manifest.FileOptionsParser;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.spi.source.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Creates the preview of a local file or of a Stream. */
public final class PreviewFactory {
    private PreviewFactory() {}

    /** Previews {@code file}. Each of {@code options} has the form {@code OPTION=VALUE}. */
    public static SourcePreview previewFile(
            Path file, List<String> options, long maxRowCount, WorkerContext workerContext) {
        if (!Files.isRegularFile(file)) {
            throw new Failure.Misconfigured(ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE, "there is no file " + file);
        }
        Path directory =
                VolumePath.resolveRealPath(requireNonNull(file.toAbsolutePath().getParent()));
        StreamSpec stream = FileOptionsParser.parseStreamSpec("file", options);
        Source source = ConnectorRegistry.createFileSource(
                requireNonNull(stream.files()),
                new FileSelection(
                        "", List.of(Glob.parse(Glob.escape(file.getFileName().toString())))),
                new LocalStore(
                        directory,
                        Objects.toString(file.getParent(), "."),
                        requireNonNull(directory.getRoot()),
                        workerContext.executor()),
                workerContext);
        return createPreview(stream, source, maxRowCount, workerContext);
    }

    /** Previews the Stream {@code streamName}, which may be null if {@code manifests} has only one. */
    public static SourcePreview previewStream(
            ManifestSet manifests, @Nullable String streamName, long maxRowCount, WorkerContext workerContext) {
        Manifest<StreamSpec> stream = manifests.selectStream(streamName);
        String connectionName = stream.spec().connectionRef().name();
        stream.spec()
                .validateAgainst(manifests
                        .getConnection(stream.namespace(), connectionName)
                        .spec());
        Source source = new ConnectorRegistry(workerContext)
                .openConnector(ConnectionContexts.fromManifests(manifests, stream.namespace(), connectionName))
                .createSource(stream.spec(), SyncSpec.Mode.APPEND);
        return createPreview(stream.spec(), source, maxRowCount, workerContext);
    }

    private static SourcePreview createPreview(
            StreamSpec stream, Source source, long maxRowCount, WorkerContext workerContext) {
        return new SourcePreview(
                source.forPreview(),
                LoadPolicyMapper.toColumnRules(stream),
                stream.primaryKey(),
                maxRowCount,
                workerContext);
    }
}
