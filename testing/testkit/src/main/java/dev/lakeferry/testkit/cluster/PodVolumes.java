package dev.lakeferry.testkit.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Puts a Pod's volumes on the node's disk. */
final class PodVolumes {
    private final Node node;
    private final PodFields fields;

    PodVolumes(Node node, PodFields fields) {
        this.node = node;
        this.fields = fields;
    }

    /** May be repeated. Throws {@link CannotStartException} while a volume's source is missing. */
    void mountInto(PathMapping paths) throws IOException {
        for (Volume volume : fields.pod().getSpec().getVolumes()) {
            Path directory = createVolumeDirectory(volume);
            for (VolumeMount mount : fields.getContainer().getVolumeMounts()) {
                if (mount.getName().equals(volume.getName())) {
                    Path source = directory.resolve(requireNonNullElse(mount.getSubPath(), ""));
                    paths.mount(mount.getMountPath(), Files.exists(source) ? source : Files.createDirectories(source));
                }
            }
        }
    }

    private Path createVolumeDirectory(Volume volume) throws IOException {
        if (volume.getPersistentVolumeClaim() != null) {
            return resolveClaimDirectory(volume.getPersistentVolumeClaim().getClaimName());
        }
        Path directory =
                Files.createDirectories(node.getPodDirectory(fields.pod()).resolve("volumes", volume.getName()));
        if (volume.getEmptyDir() == null
                && volume.getEphemeral() == null
                && Files.notExists(directory.resolve("..data"))) {
            write(directory, VolumeContents.fetch(node.client(), fields, volume));
        }
        return directory;
    }

    private Path resolveClaimDirectory(String name) throws IOException {
        if (node.client()
                        .persistentVolumeClaims()
                        .inNamespace(fields.getNamespace())
                        .withName(name)
                        .get()
                == null) {
            throw new CannotStartException("PersistentVolumeClaim " + name + " not found");
        }
        return Files.createDirectories(node.getClaimDirectory(fields.getNamespace(), name));
    }

    /**
     * Writes {@code files} in the kubelet's layout of symbolic links and hidden directories, which a program that lists
     * the volume must handle.
     */
    private static void write(Path directory, Map<String, byte[]> files) throws IOException {
        Path version = Files.createDirectory(directory.resolve("..version"));
        Files.createSymbolicLink(directory.resolve("..data"), version.getFileName());
        for (Map.Entry<String, byte[]> entry : files.entrySet()) {
            Path file = version.resolve(entry.getKey());
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.write(file, entry.getValue());
            Path top = Path.of(entry.getKey()).getName(0);
            if (Files.notExists(directory.resolve(top))) {
                Files.createSymbolicLink(
                        directory.resolve(top), Path.of("..data").resolve(top));
            }
        }
    }
}
