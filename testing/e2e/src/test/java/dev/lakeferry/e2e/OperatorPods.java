package dev.lakeferry.e2e;

import static org.awaitility.Awaitility.await;

import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The pods of the chart's Deployment. */
record OperatorPods(Cluster cluster) {
    static final String NAMESPACE = "lakeferry-system";

    List<Pod> listRunningPods() {
        return cluster.getClient().pods().inNamespace(NAMESPACE).list().getItems().stream()
                .filter(pod -> !pod.isMarkedForDeletion()
                        && cluster.getPodRunner()
                                .findProcess(NAMESPACE, pod.getMetadata().getName())
                                .isPresent())
                .toList();
    }

    Pod awaitLeader() {
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> listRunningPods().stream()
                                .filter(pod -> sendGetRequest(pod, "/metrics").contains("\nlakeferry_leader 1"))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    ProcessHandle getProcess(Pod pod) {
        return cluster.getPodRunner()
                .findProcess(NAMESPACE, pod.getMetadata().getName())
                .orElseThrow();
    }

    /** Returns the HTTP status and the body separated by a newline, or an empty string if the pod does not respond. */
    static String sendGetRequest(Pod pod, String path) {
        try (HttpClient client = HttpClient.newHttpClient()) {
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(
                                    URI.create("http://" + pod.getStatus().getPodIP() + ":8080" + path))
                            .timeout(Duration.ofSeconds(3))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return response.statusCode() + "\n" + response.body();
        } catch (IOException | InterruptedException e) {
            return "";
        }
    }

    String fetchMetrics() {
        return sendGetRequest(awaitLeader(), "/metrics").substring("200\n".length());
    }
}
