package dev.lakeferry.operator.kubernetes;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.lakeferry.common.net.HttpProxy;
import dev.lakeferry.common.net.ProxySettings;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.URI;
import java.util.Optional;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * Creates a client that skips large, unused fields during deserialization. Finished Jobs would otherwise use most of
 * the operator's memory. A custom cache cannot do this, because the informers of all watched namespaces would share it
 * and evict each other's entries.
 */
public final class KubernetesClientFactory {
    public static final long PAGE_SIZE = 200;

    @JsonIgnoreProperties(value = "managedFields", allowGetters = true)
    private interface ObjectMetaMixin {}

    @JsonIgnoreProperties(
            value = {"template", "podFailurePolicy", "selector"},
            allowGetters = true)
    private interface JobSpecMixin {}

    private KubernetesClientFactory() {}

    /** Creates a client for the cluster of this pod or of the kubeconfig file, with the proxy of the environment. */
    public static KubernetesClient createClient() {
        return createClient(Config.autoConfigure(null), ProxySettings.loadFromEnvironment());
    }

    static KubernetesClient createClient(Config config, ProxySettings proxySettings) {
        // The library's own selection would proxy loopback, and rejects common NO_PROXY entries such as *.example.com.
        config.setHttpProxy(null);
        config.setHttpsProxy(null);
        Optional<HttpProxy> proxy = proxySettings.findProxy(URI.create(config.getMasterUrl()));
        ObjectMapper mapper = JsonMapper.builderWithJackson2Defaults()
                .addMixIn(ObjectMeta.class, ObjectMetaMixin.class)
                .addMixIn(JobSpec.class, JobSpecMixin.class)
                .build();
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientBuilderConsumer(
                        builder -> proxy.ifPresent(selected -> configureProxy(builder, selected)))
                .withKubernetesSerialization(new KubernetesSerialization(mapper, true))
                .build();
    }

    private static void configureProxy(HttpClient.Builder builder, HttpProxy proxy) {
        builder.proxyAddress(proxy.getAddress());
        if (proxy.authorization() != null) {
            builder.proxyAuthorization(proxy.authorization().reveal());
        }
    }
}
