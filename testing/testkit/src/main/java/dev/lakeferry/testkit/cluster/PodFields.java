package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.Loopback;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Pod with the address it was given, as the downward API shows them. */
record PodFields(Pod pod, String address) {
    private static final Pattern MAP_ENTRY = Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");

    /** All of 127/8 is loopback, so Pods that listen on {@code status.podIP} never compete for a port. */
    static PodFields withNewAddress(Pod pod) {
        var random = ThreadLocalRandom.current();
        return new PodFields(
                pod, "127.%d.%d.%d".formatted(random.nextInt(1, 255), random.nextInt(256), random.nextInt(1, 255)));
    }

    String getNamespace() {
        return pod.getMetadata().getNamespace();
    }

    Container getContainer() {
        return pod.getSpec().getContainers().getFirst();
    }

    String resolveField(String fieldPath) {
        Matcher entry = MAP_ENTRY.matcher(fieldPath);
        if (entry.matches()) {
            var map = entry.group(1).equals("labels")
                    ? pod.getMetadata().getLabels()
                    : pod.getMetadata().getAnnotations();
            return map.getOrDefault(entry.group(2), "");
        }
        return switch (fieldPath) {
            case "metadata.name" -> pod.getMetadata().getName();
            case "metadata.namespace" -> getNamespace();
            case "metadata.uid" -> pod.getMetadata().getUid();
            case "spec.serviceAccountName" -> pod.getSpec().getServiceAccountName();
            case "spec.nodeName" -> Node.NAME;
            case "status.hostIP" -> Loopback.HOST;
            case "status.podIP" -> address;
            default -> throw CannotStartException.unsupported("the field " + fieldPath);
        };
    }
}
