package dev.lakeferry.bench;

import com.azure.storage.blob.BlobContainerClientBuilder;

/**
 * The baseline for a run without new files: a JVM that only lists a container. The arguments are a connection string
 * and a container name.
 */
public final class ListContainer {
    private ListContainer() {}

    public static void main(String[] args) {
        System.out.println(new BlobContainerClientBuilder()
                        .connectionString(args[0]).containerName(args[1]).buildClient().listBlobs().stream()
                                .count()
                + " listed");
        System.exit(0);
    }
}
