package dev.lakeferry.io.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakeferry.io.storage.ObjectStore.PublishResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public abstract class ObjectStoreContract {
    protected abstract ObjectStore getStore();

    protected abstract void putObject(String path, String content) throws IOException;

    protected abstract void deleteObject(String path) throws IOException;

    protected final List<StoredObject> listObjects(String prefix) {
        return listObjects(prefix, Integer.MAX_VALUE);
    }

    protected final List<StoredObject> listObjects(String prefix, int maxDepth) {
        List<StoredObject> all = new ArrayList<>();
        getStore().list(prefix, maxDepth).forEachRemaining(all::addAll);
        return all;
    }

    protected final String read(StoredObject object, int offset, int length) {
        byte[] bytes = new byte[length];
        getStore().read(object, offset, bytes, length);
        return new String(bytes, UTF_8);
    }

    @Test
    void listsFilesUnderAPrefixInOrder() throws IOException {
        for (String path : List.of("in/b.csv", "in/a.csv", "in/x/c.csv", "inner.csv", "out/d.csv")) {
            putObject(path, "x");
        }
        assertThat(listObjects("in/"))
                .extracting(StoredObject::path)
                .containsExactly("in/a.csv", "in/b.csv", "in/x/c.csv");
        assertThat(listObjects("inn")).extracting(StoredObject::path).containsExactly("inner.csv");
        assertThat(listObjects("in"))
                .extracting(StoredObject::path)
                .containsExactlyInAnyOrder("in/a.csv", "in/b.csv", "in/x/c.csv", "inner.csv");
        assertThat(listObjects("inner.csv/")).isEmpty();
        assertThat(listObjects("")).hasSize(5);
        assertThat(listObjects("none/")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "50%25 off/a b+c#d?e&f.csv", "données/東京.csv"})
    void readsARange(String path) throws IOException {
        putObject(path, "0123456789");
        StoredObject object = listObjects("").getFirst();
        assertThat(object.path()).isEqualTo(path);
        assertThat(getStore().find(path)).contains(object);
        assertThat(listObjects(path)).containsExactly(object);
        assertThat(object.size()).isEqualTo(10);
        assertThat(read(object, 3, 4)).isEqualTo("3456");
    }

    @Test
    void readsOnlyTheListedVersion() throws IOException {
        putObject("a.csv", "first");
        StoredObject listed = listObjects("").getFirst();
        putObject("a.csv", "second");
        assertThatThrownBy(() -> read(listed, 0, 5)).isInstanceOf(ObjectChangedException.class);
        deleteObject("a.csv");
        assertThatThrownBy(() -> read(listed, 0, 5)).isInstanceOf(ObjectChangedException.class);
    }

    @Test
    void limitsListingToMaxDepth() throws IOException {
        for (String path : List.of("a.csv", "in/a.csv", "in/archive/a.csv")) {
            putObject(path, "x");
        }
        assertThat(listObjects("in/", 2)).extracting(StoredObject::path).containsExactly("in/a.csv");
        assertThat(listObjects("in/a", 2)).extracting(StoredObject::path).containsExactly("in/a.csv");
        assertThat(listObjects("", 1)).extracting(StoredObject::path).containsExactly("a.csv");
    }

    @Test
    void findsOnlyFiles() throws IOException {
        putObject("in/a.csv", "x");
        assertThat(List.of("in", "in/a", "in/b.csv", "in/a.csv/x", "out/a.csv"))
                .allSatisfy(path -> assertThat(getStore().find(path)).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 4 << 20, (9 << 20) + 1})
    void hidesStagedFileUntilPublished(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        String path = "out/y=2027/50% é+#.bin";
        StagedFile staged = stageFile(path, content);
        assertThat(staged.size()).isEqualTo(size);
        assertThat(listObjects("out/")).isEmpty();
        assertThat(getStore().find(path)).isEmpty();

        assertThat(getStore().publish(staged)).isEqualTo(PublishResult.DONE);
        assertThat(getStore().publish(staged)).isEqualTo(PublishResult.DONE);
        assertThat(listObjects(""))
                .extracting(StoredObject::path, StoredObject::size)
                .containsExactly(tuple(path, (long) size));
        byte[] stored = new byte[size];
        if (size > 0) {
            getStore().read(listObjects("").getFirst(), 0, stored, size);
        }
        assertThat(stored).isEqualTo(content);
    }

    @Test
    void neverOverwritesOnPublish() throws IOException {
        StagedFile staged = stageFile("out/a.csv", "ours".getBytes(UTF_8));
        putObject("out/a.csv", "mine");
        assertThat(getStore().publish(staged)).isEqualTo(PublishResult.PATH_TAKEN);
        assertThat(read(listObjects("out/").getFirst(), 0, 4)).isEqualTo("mine");
    }

    @Test
    void reportsMissingStagedFileAsLost() {
        assertThat(getStore().publish(new StagedFile("out/a.csv", "work/", UUID.randomUUID(), 4)))
                .isEqualTo(PublishResult.LOST);
        assertThat(listObjects("")).isEmpty();
    }

    @Test
    void publishesOnlyFirstOfTwoWriters() {
        StagedFile first = stageFile("a.csv", "first".getBytes(UTF_8));
        StagedFile second = stageFile("a.csv", "later".getBytes(UTF_8));
        assertThat(getStore().publish(first)).isEqualTo(PublishResult.DONE);
        assertThat(getStore().publish(second)).isEqualTo(PublishResult.PATH_TAKEN);
        assertThat(read(listObjects("a.csv").getFirst(), 0, 5)).isEqualTo("first");
    }

    @Test
    void deletesIdempotently() throws IOException {
        putObject("in/a.csv", "x");
        putObject("in/b.csv", "x");
        List.of("in/a.csv", "in/a.csv", "none/a.csv").forEach(getStore()::delete);
        assertThat(listObjects("")).extracting(StoredObject::path).containsExactly("in/b.csv");
    }

    protected final StagedFile stageFile(String path, byte[] content) {
        try (Upload upload = getStore().startUpload(path, "_lakeferry/work/")) {
            upload.write(content);
            return upload.finish();
        }
    }
}
