package dev.lakeferry.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccountTokenProjection;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches the files of one volume that the API server supplies. */
final class VolumeContents {
    private final KubernetesClient client;
    private final PodFields fields;
    private final Map<String, byte[]> files = new HashMap<>();

    private VolumeContents(KubernetesClient client, PodFields fields) {
        this.client = client;
        this.fields = fields;
    }

    /** Returns each file by its path in the volume, or throws {@link CannotStartException} if one is missing. */
    static Map<String, byte[]> fetch(KubernetesClient client, PodFields fields, Volume volume) {
        var contents = new VolumeContents(client, fields);
        contents.add(volume);
        return contents.files;
    }

    private void add(Volume volume) {
        if (volume.getConfigMap() != null) {
            var source = volume.getConfigMap();
            addConfigMap(source.getName(), source.getItems(), source.getOptional());
        } else if (volume.getSecret() != null) {
            var source = volume.getSecret();
            addSecret(source.getSecretName(), source.getItems(), source.getOptional());
        } else if (volume.getProjected() != null) {
            volume.getProjected().getSources().forEach(this::addProjection);
        } else {
            throw CannotStartException.unsupported("the type of the volume " + volume.getName());
        }
    }

    private void addProjection(VolumeProjection projection) {
        if (projection.getConfigMap() != null) {
            var source = projection.getConfigMap();
            addConfigMap(source.getName(), source.getItems(), source.getOptional());
        } else if (projection.getSecret() != null) {
            var source = projection.getSecret();
            addSecret(source.getName(), source.getItems(), source.getOptional());
        } else if (projection.getServiceAccountToken() != null) {
            addToken(projection.getServiceAccountToken());
        } else if (projection.getDownwardAPI() != null) {
            projection.getDownwardAPI().getItems().forEach(this::addField);
        } else {
            throw CannotStartException.unsupported("the projection " + projection);
        }
    }

    private void addConfigMap(String name, List<KeyToPath> items, @Nullable Boolean optional) {
        ConfigMap configMap = client.configMaps()
                .inNamespace(fields.getNamespace())
                .withName(name)
                .get();
        Map<String, byte[]> data = null;
        if (configMap != null) {
            data = decode(configMap.getBinaryData());
            for (var entry : configMap.getData().entrySet()) {
                data.put(entry.getKey(), entry.getValue().getBytes(UTF_8));
            }
        }
        addItems("ConfigMap " + name, data, items, optional);
    }

    private void addSecret(String name, List<KeyToPath> items, @Nullable Boolean optional) {
        Secret secret = client.secrets()
                .inNamespace(fields.getNamespace())
                .withName(name)
                .get();
        addItems("Secret " + name, secret == null ? null : decode(secret.getData()), items, optional);
    }

    private void addItems(
            String owner, @Nullable Map<String, byte[]> data, List<KeyToPath> items, @Nullable Boolean optional) {
        if (data == null) {
            failUnlessOptional(owner, optional);
            return;
        }
        if (items.isEmpty()) {
            files.putAll(data);
        }
        for (KeyToPath item : items) {
            byte[] value = data.get(item.getKey());
            if (value == null) {
                failUnlessOptional("key " + item.getKey() + " of " + owner, optional);
            } else {
                files.put(item.getPath(), value);
            }
        }
    }

    private void addToken(ServiceAccountTokenProjection projection) {
        TokenRequest request = new TokenRequestBuilder()
                .withNewSpec()
                .withAudiences(Stream.ofNullable(projection.getAudience()).toList())
                .withExpirationSeconds(projection.getExpirationSeconds())
                .withNewBoundObjectRef(
                        "v1", "Pod", fields.resolveField("metadata.name"), fields.resolveField("metadata.uid"))
                .endSpec()
                .build();
        TokenRequest granted = client.serviceAccounts()
                .inNamespace(fields.getNamespace())
                .withName(fields.resolveField("spec.serviceAccountName"))
                .tokenRequest(request);
        files.put(projection.getPath(), granted.getStatus().getToken().getBytes(UTF_8));
    }

    private void addField(DownwardAPIVolumeFile file) {
        if (file.getFieldRef() == null) {
            throw CannotStartException.unsupported("resourceFieldRef");
        }
        files.put(
                file.getPath(),
                fields.resolveField(file.getFieldRef().getFieldPath()).getBytes(UTF_8));
    }

    private static void failUnlessOptional(String description, @Nullable Boolean optional) {
        if (!Boolean.TRUE.equals(optional)) {
            throw new CannotStartException(description + " not found");
        }
    }

    private static Map<String, byte[]> decode(Map<String, String> base64) {
        Map<String, byte[]> data = new HashMap<>();
        base64.forEach((key, value) -> data.put(key, Base64.getDecoder().decode(value)));
        return data;
    }
}
