package dev.lakeferry.testkit.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobClientBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;

/** A program that prints a blob, authenticating with the default credential chain. */
public final class ReadBlob {
    private ReadBlob() {}

    public static List<String> createCommandLine(String url) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ReadBlob.class.getName(),
                url);
    }

    public static void main(String[] args) {
        TokenCredential credential = new DefaultAzureCredentialBuilder()
                .disableInstanceDiscovery()
                .executorService(Executors.newVirtualThreadPerTaskExecutor())
                .build();
        System.out.println(read(args[0], credential));
    }

    static String read(String url, TokenCredential credential) {
        return new BlobClientBuilder()
                .endpoint(url)
                .credential(credential)
                .buildClient()
                .downloadContent()
                .toString();
    }
}
