package dev.lakeferry.connector.file;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.connector.file.destination.FilesDestination;
import dev.lakeferry.connector.file.destination.OutputDirectory;
import dev.lakeferry.connector.file.destination.OutputFormat;
import dev.lakeferry.connector.file.source.FileReaderFactory;
import dev.lakeferry.connector.file.source.FileSource;
import dev.lakeferry.connector.storage.StorageConnector;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.source.Source;
import java.util.Optional;
import java.util.function.Function;

/** Handles {@code files} in a Stream and in a Sync's destination. */
public final class FileStorageHandler implements StorageHandler {
    private final WorkerContext workerContext;

    public FileStorageHandler(WorkerContext workerContext) {
        this.workerContext = workerContext;
    }

    @Override
    public Optional<Source> createSource(StreamSpec stream, StorageConnector storage) {
        FilesSpec files = stream.files();
        if (files == null) {
            return Optional.empty();
        }
        FileSelection selection = stream.parseSelection(storage.getSpec());
        return Optional.of(createSource(files, selection, storage.openStore(selection.container()), workerContext));
    }

    /** Creates a source for {@code selection}, which replaces the globs in {@code files.path}. */
    public static Source createSource(
            FilesSpec files, FileSelection selection, ObjectStore store, WorkerContext workerContext) {
        return new FileSource(
                store,
                selection,
                FileFilter.of(
                        files, selection.container(), workerContext.clock().instant()),
                new FileReaderFactory(files, workerContext),
                workerContext);
    }

    @Override
    public Optional<DestinationFactory> openDestinations(
            RunPlan plan, StorageConnector storage, Function<LocalReference, Connector> connectors) {
        FilesDestinationSpec files = plan.spec().destination().files();
        if (files == null) {
            return Optional.empty();
        }
        StorageDirectory directory = files.resolveDirectory(storage.getSpec(), plan.sync());
        return Optional.of(new FileDestinationFactory(
                plan,
                new OutputDirectory(
                        storage.openOrCreateStore(directory.container()),
                        directory.prefix(),
                        files.parseLayout(),
                        OutputFormat.fromSpec(files, workerContext),
                        files.parseTargetFileSize()),
                workerContext));
    }

    private record FileDestinationFactory(RunPlan plan, OutputDirectory directory, WorkerContext workerContext)
            implements DestinationFactory {
        @Override
        public Destination createDestination(StreamEntry stream) {
            return new FilesDestination(
                    directory,
                    toTableInfo(stream),
                    plan.spec().streams().stream().map(this::toTableInfo).toList(),
                    workerContext);
        }

        private FileNameTemplate.TableInfo toTableInfo(StreamEntry stream) {
            return new FileNameTemplate.TableInfo(
                    stream.namespace(),
                    stream.resolveTableName(),
                    plan.sync(),
                    directory.format().getFileExtension());
        }
    }
}
