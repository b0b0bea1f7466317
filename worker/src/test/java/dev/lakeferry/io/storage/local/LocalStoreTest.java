package dev.lakeferry.io.storage.local;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.ObjectStoreContract;
import dev.lakeferry.io.storage.StoredObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends ObjectStoreContract {
    @TempDir
    Path tempDirectory;

    @Override
    protected ObjectStore getStore() {
        return new LocalStore(tempDirectory, "data", tempDirectory, WORKER_CONTEXT.executor());
    }

    @Override
    protected void putObject(String path, String content) throws IOException {
        Files.createDirectories(tempDirectory.resolve(path).getParent());
        Files.writeString(tempDirectory.resolve(path), content);
    }

    @Override
    protected void deleteObject(String path) throws IOException {
        Files.delete(tempDirectory.resolve(path));
    }

    @Test
    void skipsDirectorySymlinksAndRejectsVolumeEscape(@TempDir Path outside) throws IOException {
        putObject("2027/a.csv", "x");
        Files.createSymbolicLink(tempDirectory.resolve("latest"), tempDirectory.resolve("2027"));
        Files.createSymbolicLink(tempDirectory.resolve("leak.csv"), Files.writeString(outside.resolve("secret"), "x"));
        assertThat(listObjects("")).extracting(StoredObject::path).containsExactly("2027/a.csv", "leak.csv");
        assertThatThrownBy(() -> read(listObjects("leak").getFirst(), 0, 1))
                .hasMessageContaining("target is outside its volume");

        Files.createSymbolicLink(tempDirectory.resolve("out"), outside);
        assertThatThrownBy(() -> getStore().startUpload("a.csv", "out/work/"))
                .hasMessageContaining("target is outside its volume");
        assertThat(outside.resolve("work")).doesNotExist();
    }
}
