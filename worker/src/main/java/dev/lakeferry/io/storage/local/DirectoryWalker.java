package dev.lakeferry.io.storage.local;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.StoredObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lists the files below a directory in a deterministic order.
 *
 * @param metadataReader returns the metadata of a path, or empty if it is not a regular file
 */
record DirectoryWalker(
        Path directory,
        Function<String, Optional<StoredObject>> metadataReader,
        BiFunction<String, IOException, Failure> errorTranslator) {
    private static final int PAGE_SIZE = 1000;

    /** The number of directory entries that are sorted at a time, which bounds the memory of a listing. */
    private static final int MAX_SORTED_ENTRIES = 50_000;

    Iterator<List<StoredObject>> listPages(String prefix, int maxDepth) {
        String startDirectory = prefix.substring(0, prefix.lastIndexOf('/') + 1);
        Deque<Iterator<String>> openDirectories = new ArrayDeque<>();
        if (Files.isDirectory(directory.resolve(startDirectory))) {
            openDirectories.push(listEntries(startDirectory, prefix));
        }
        return Stream.generate(() -> readNextPage(openDirectories, maxDepth))
                .takeWhile(page -> !page.isEmpty())
                .iterator();
    }

    private List<StoredObject> readNextPage(Deque<Iterator<String>> openDirectories, int maxDepth) {
        List<StoredObject> page = new ArrayList<>();
        while (!openDirectories.isEmpty() && page.size() < PAGE_SIZE) {
            if (!openDirectories.element().hasNext()) {
                openDirectories.pop();
                continue;
            }
            String path = openDirectories.element().next();
            if (!Files.isDirectory(directory.resolve(path), LinkOption.NOFOLLOW_LINKS)) {
                metadataReader.apply(path).ifPresent(page::add);
            } else if (path.split("/", -1).length < maxDepth && !isUnreadableLostAndFound(path)) {
                openDirectories.push(listEntries(path + "/", ""));
            }
        }
        return page;
    }

    /** Most file systems have {@code lost+found} at their root, readable only by the root user. */
    private boolean isUnreadableLostAndFound(String path) {
        return path.equals("lost+found") && !Files.isReadable(directory.resolve(path));
    }

    private Iterator<String> listEntries(String parent, String prefix) {
        Stream<Path> listing = openDirectory(parent);
        Iterator<String> names = listing.map(entry -> parent + entry.getFileName())
                .filter(path -> path.startsWith(prefix))
                .iterator();
        return new Iterator<>() {
            private final PriorityQueue<String> sorted = new PriorityQueue<>();
            private boolean exhausted;

            @Override
            public boolean hasNext() {
                if (sorted.isEmpty() && !exhausted) {
                    while (sorted.size() < MAX_SORTED_ENTRIES && names.hasNext()) {
                        sorted.add(names.next());
                    }
                    exhausted = !names.hasNext();
                    if (exhausted) {
                        listing.close();
                    }
                }
                return !sorted.isEmpty();
            }

            @Override
            public String next() {
                return sorted.remove();
            }
        };
    }

    @SuppressWarnings("StreamResourceLeak") // The iterator over it closes it.
    private Stream<Path> openDirectory(String path) {
        try {
            return Files.list(directory.resolve(path));
        } catch (NoSuchFileException e) {
            return Stream.empty();
        } catch (IOException e) {
            throw errorTranslator.apply(path, e);
        }
    }
}
