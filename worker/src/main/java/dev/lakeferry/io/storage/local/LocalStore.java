package dev.lakeferry.io.storage.local;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import dev.lakeferry.io.storage.ObjectStore.PublishResult;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An object store in a local directory. Symbolic links to files are followed. Links to directories are not, so that a
 * cycle cannot duplicate rows.
 */
public final class LocalStore implements ObjectStore {
    /** The JDK copies each read through native memory of the same size. */
    private static final int READ_SIZE = 128 * 1024;

    private final Path directory;
    private final String root;
    private final Path boundary;
    private final TaskExecutor executor;

    /** Creates a store whose symbolic links must resolve inside {@code boundary}, which is a real path. */
    public LocalStore(Path directory, String name, Path boundary, TaskExecutor executor) {
        this.executor = executor;
        this.directory = directory;
        this.root = name.endsWith("/") ? name : name + "/";
        this.boundary = boundary;
    }

    @Override
    public String getRoot() {
        return root;
    }

    @Override
    public boolean hasReadAhead() {
        return true;
    }

    @Override
    public Iterator<List<StoredObject>> list(String prefix, int maxDepth) {
        requireDirectory();
        return new DirectoryWalker(directory, this::readMetadata, this::translateError).listPages(prefix, maxDepth);
    }

    @Override
    public Optional<String> findParentContaining(String name) {
        return Stream.iterate(
                        directory.getParent(), parent -> parent != null && parent.startsWith(boundary), Path::getParent)
                .filter(parent -> Files.isDirectory(parent.resolve(name)))
                .map(Path::toString)
                .findFirst();
    }

    private void requireDirectory() {
        if (!Files.isDirectory(directory)) {
            throw new Failure.Misconfigured(
                    ErrorCode.PATH_NOT_FOUND,
                    "the directory %s does not exist. Check spec.local.path of the Connection".formatted(root));
        }
    }

    @Override
    public Optional<StoredObject> find(String path) {
        requireDirectory();
        return Files.isDirectory(directory.resolve(path.substring(0, path.lastIndexOf('/') + 1)))
                ? readMetadata(path)
                : Optional.empty();
    }

    private Optional<StoredObject> readMetadata(String path) {
        return readAttributes(path).map(file -> {
            Instant modified = file.lastModifiedTime().toInstant();
            return new StoredObject(path, file.size(), file.size() + "@" + modified, modified);
        });
    }

    /** Returns the attributes of {@code path} if it is a regular file. */
    private Optional<BasicFileAttributes> readAttributes(String path) {
        try {
            BasicFileAttributes file = Files.readAttributes(directory.resolve(path), BasicFileAttributes.class);
            return file.isRegularFile() ? Optional.of(file) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw translateError(path, e);
        }
    }

    /** Compares the parts of the version, which would be slow to format after each read. */
    private boolean isUnchanged(StoredObject object) {
        BasicFileAttributes file = readAttributes(object.path()).orElse(null);
        return file != null
                && file.size() == object.size()
                && file.lastModifiedTime().toInstant().equals(object.modified());
    }

    @Override
    public Optional<String> findLinkTarget(String path) {
        if (!Files.isSymbolicLink(directory.resolve(path))) {
            return Optional.empty();
        }
        try {
            Path target =
                    directory.toRealPath().relativize(directory.resolve(path).toRealPath());
            return target.startsWith("..") ? Optional.empty() : Optional.of(target.toString());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw translateError(path, e);
        }
    }

    @Override
    public Appendability read(StoredObject object, long offset, byte[] output, int length) {
        int bytesRead = 0;
        try (FileChannel file = FileChannel.open(resolveWithinBoundary(object.path()))) {
            int count = 0;
            while (bytesRead < length && count >= 0) {
                count = file.read(
                        ByteBuffer.wrap(output, bytesRead, Math.min(READ_SIZE, length - bytesRead)),
                        offset + bytesRead);
                bytesRead += Math.max(count, 0);
            }
        } catch (NoSuchFileException e) {
            throw new ObjectChangedException(object);
        } catch (IOException e) {
            throw translateError(object.path(), e);
        }
        if (bytesRead < length || !isUnchanged(object)) {
            throw new ObjectChangedException(object);
        }
        return Appendability.NONE;
    }

    @Override
    public Upload startUpload(String path, String workPrefix) {
        StagedFile stagedFile = new StagedFile(path, workPrefix, UUID.randomUUID(), 0);
        try {
            return new LocalUpload(
                    FileChannel.open(createParentDirectories(stagedFile.resolveWorkPath()), CREATE_NEW, WRITE),
                    stagedFile,
                    e -> translateError(path, e),
                    executor);
        } catch (IOException e) {
            throw translateError(path, e);
        }
    }

    @Override
    public void delete(String path) {
        try {
            resolveWithinBoundary(path.substring(0, path.lastIndexOf('/') + 1));
            Files.deleteIfExists(directory.resolve(path));
        } catch (NoSuchFileException e) {
            // The parent directory does not exist either.
        } catch (FileSystemException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.STORAGE_ACCESS_DENIED,
                    "%s%s cannot be deleted: %s"
                            .formatted(root, path, requireNonNullElse(e.getReason(), "permission denied")),
                    e);
        } catch (IOException e) {
            throw translateError(path, e);
        }
    }

    /** Creates the root directory if it is missing, and returns this store. */
    public LocalStore createRootDirectory() {
        try {
            Path nearestExisting = Stream.iterate(directory, Objects::nonNull, Path::getParent)
                    .filter(Files::exists)
                    .findFirst()
                    .orElse(directory);
            requireWithinBoundary(nearestExisting, "");
            Files.createDirectories(directory);
            return this;
        } catch (IOException e) {
            throw translateError("", e);
        }
    }

    /** Publishes with a hard link, which fails if the target exists. A rename would replace it. */
    @Override
    public PublishResult publish(StagedFile file) {
        Path stagedPath = directory.resolve(file.resolveWorkPath());
        try {
            Path target = createParentDirectories(file.path());
            try {
                Files.createLink(target, stagedPath);
            } catch (FileAlreadyExistsException e) {
                if (!Files.isSameFile(target, stagedPath)) {
                    return PublishResult.PATH_TAKEN;
                }
            }
            // Sync the directory: the entry must survive a power failure, because a commit record will reference it.
            try (FileChannel parent = FileChannel.open(requireNonNull(target.getParent()))) {
                parent.force(true);
            }
            Files.deleteIfExists(stagedPath);
            return PublishResult.DONE;
        } catch (NoSuchFileException e) {
            return file.resolvePublishResult(this);
        } catch (IOException e) {
            throw translateError(file.path(), e);
        }
    }

    /**
     * Creates the parent directories of {@code path}, checking that each is within the boundary before creating the
     * next.
     */
    private Path createParentDirectories(String path) throws IOException {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            Files.createDirectories(directory.resolve(path.substring(0, slash)));
            resolveWithinBoundary(path.substring(0, slash));
        }
        return directory.resolve(path);
    }

    private Path resolveWithinBoundary(String path) throws IOException {
        return requireWithinBoundary(directory.resolve(path), path);
    }

    private Path requireWithinBoundary(Path resolvedPath, String path) throws IOException {
        Path realPath = resolvedPath.toRealPath();
        if (!realPath.startsWith(boundary)) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONFIGURATION,
                    "%s%s is a symbolic link whose target is outside its volume. Remove it, or narrow files.path"
                            .formatted(root, path));
        }
        return realPath;
    }

    private Failure translateError(String path, IOException e) {
        if (e instanceof FileAlreadyExistsException conflict) {
            return new Failure.Misconfigured(
                    ErrorCode.INVALID_CONFIGURATION,
                    "%s%s cannot be written, because %s is not a directory".formatted(root, path, conflict.getFile()),
                    e);
        }
        return e instanceof AccessDeniedException
                ? new Failure.Misconfigured(
                        ErrorCode.STORAGE_ACCESS_DENIED,
                        "%s%s cannot be used: permission denied".formatted(root, path),
                        e)
                : new Failure.Transient(
                        ErrorCode.TRANSIENT_ERROR, "%s%s cannot be used: %s".formatted(root, path, e.getMessage()), e);
    }
}
