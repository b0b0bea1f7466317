package dev.lakeferry.operator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.net.ProxySettings;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.azure.ForwardProxy;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@IntegrationTest
class KubernetesClientFactoryTest {
    @AutoClose
    private final ForwardProxy proxy = ForwardProxy.start();

    @AutoClose("destroy")
    private final KubernetesMockServer server = new KubernetesMockServer(/* useHttps= */ false);

    private String loopbackUrl;

    @BeforeEach
    void startServer() {
        server.init(Loopback.ADDRESS, 0);
        server.expect().withPath("/healthz").andReturn(200, "ok").always();
        loopbackUrl = "http://" + Loopback.HOST + ":" + server.getPort();
    }

    private String requestHealth(String masterUrl) {
        Config config = Config.empty();
        config.setMasterUrl(masterUrl + "/");
        // The client library would reject a wildcard entry.
        ProxySettings settings = new ProxySettings(
                Map.of("http_proxy", proxy.formatUrl(ForwardProxy.PASSWORD), "no_proxy", "*.other.test"));
        try (KubernetesClient client = KubernetesClientFactory.createClient(config, settings)) {
            return client.raw("/healthz");
        }
    }

    @Test
    void authenticatesToProxy() {
        assertThat(requestHealth(ForwardProxy.toProxiedUrl(loopbackUrl, "api"))).isEqualTo("ok");
        assertThat(proxy.getRequestedHosts()).containsExactly("api.lakeferry.test");
    }

    @Test
    void connectsDirectlyToLoopback() {
        assertThat(requestHealth(loopbackUrl)).isEqualTo("ok");
        assertThat(proxy.getRequestedHosts()).isEmpty();
    }
}
