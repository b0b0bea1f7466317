package dev.lakeferry.io.temp;

import dev.lakeferry.common.error.TempDirectoryFailures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * This process's private temporary directory, for libraries that require a file path. Creating it deletes the
 * directories of terminated processes.
 */
final class TempDirectory {
    private static final String PREFIX = "lakeferry-scratch-";
    private static final String LOCK_SUFFIX = ".lock";
    private static @Nullable TempDirectory instance;

    private final Path path;
    private final FileChannel lock;

    /** Acquires the lock before creating the directory, so that a directory in use is always locked. */
    private TempDirectory(Path parent) throws IOException {
        Path lockFile = Files.createTempFile(parent, PREFIX, LOCK_SUFFIX);
        lock = FileChannel.open(lockFile, StandardOpenOption.WRITE, StandardOpenOption.CREATE);
        lock.lock();
        path = Files.createDirectory(
                getDirectoryForLock(lockFile),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Returns a unique path in the directory, without creating a file. The first call creates the directory in {@code parent}. */
    static synchronized Path createUniquePath(Path parent) {
        if (instance == null) {

            try (DirectoryStream<Path> locks = Files.newDirectoryStream(parent, PREFIX + "*" + LOCK_SUFFIX)) {
                locks.forEach(TempDirectory::deleteIfUnlocked);
                instance = new TempDirectory(parent);
            } catch (IOException e) {
                throw TempDirectoryFailures.translateError(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(instance::release));
        }
        return instance.path.resolve(UUID.randomUUID().toString());
    }

    private static void deleteIfUnlocked(Path lockFile) {
        try (FileChannel file = FileChannel.open(lockFile, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (file.tryLock() != null) {
                FileUtils.deleteDirectory(getDirectoryForLock(lockFile).toFile());
                Files.delete(lockFile);
            }
        } catch (IOException e) {
            // The lock file belongs to another user, or another process has just deleted it.
        }
    }

    private void release() {
        IOUtils.closeQuietly(lock);
        deleteIfUnlocked(path.resolveSibling(path.getFileName() + LOCK_SUFFIX));
    }

    private static Path getDirectoryForLock(Path lockFile) {
        return Path.of(FilenameUtils.removeExtension(lockFile.toString()));
    }
}
