package dev.lakeferry.common.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.ErrorCode;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the selection alone: no test opens a connection or resolves a name. */
class ProxySettingsTest {
    private static final URI STORAGE = URI.create("https://acme.blob.example.test/c");

    private static String selectProxy(Map<String, String> environment, String url) {
        return new ProxySettings(environment)
                .findProxy(URI.create(url))
                .map(HttpProxy::toString)
                .orElse("direct");
    }

    @Test
    void selectsVariableBySchemeInEitherCase() {
        Map<String, String> lowerCase = Map.of("http_proxy", "a:1", "https_proxy", "b:2", "HTTPS_PROXY", "");
        assertThat(selectProxy(lowerCase, "http://x.test")).isEqualTo("a:1");
        assertThat(selectProxy(lowerCase, "https://x.test")).isEqualTo("b:2");
        assertThat(selectProxy(Map.of("https_proxy", "b:2", "HTTPS_PROXY", "c:3"), "https://x.test"))
                .isEqualTo("c:3");
        assertThat(selectProxy(Map.of("HTTP_PROXY", "a:1"), "https://x.test")).isEqualTo("direct");
        assertThat(selectProxy(Map.of("HTTP_PROXY", "a:1", "no_proxy", "x.test"), "http://x.test"))
                .isEqualTo("direct");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost",
                "LOCALHOST:8080",
                "127.0.0.1:10000",
                "127.8.9.1",
                "[::1]:80",
                "[0:0:0:0:0:0:0:1]",
                "169.254.169.254/metadata/identity/oauth2/token"
            })
    void neverProxiesLoopbackOrMetadataAddress(String address) {
        Map<String, String> environment = Map.of("HTTP_PROXY", "p:1", "HTTPS_PROXY", "p:1", "NO_PROXY", "x.test");
        assertThat(selectProxy(environment, "http://" + address)).isEqualTo("direct");
        assertThat(selectProxy(environment, "https://" + address)).isEqualTo("direct");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                     | a.test           | direct
            a.test                | a.test           | direct
            A.Test                | x.y.a.TEST.      | direct
            a.test                | data.test        | p:1
            .a.test               | x.a.test         | direct
            *.a.test              | x.a.test         | direct
            'b.test, a.test,,'    | a.test           | direct
            'b.test,,'            | a.test           | p:1
            a.test:443            | a.test           | direct
            a.test:443            | a.test:8443      | p:1
            10.0.0.1              | 10.0.0.1         | direct
            0.0.1                 | 10.0.0.1         | p:1
            10.16.0.0/12          | 10.31.255.255    | direct
            10.16.0.0/12          | 10.32.0.0        | p:1
            0.0.0.0/0             | a.test           | p:1
            10.0.0.0/99           | 10.0.0.0         | p:1
            fd00::/8              | [fd12::1]        | direct
            fd00::/8              | 10.0.0.1         | p:1
            fd00::1               | [fd00:0::1]:8443 | direct
            [fd00::1]:8443        | [fd00::1]:8443   | direct
            b.test                | 127.0.0.1.a.test | p:1
            """)
    void matchesNoProxyEntries(String noProxy, String authority, String expectedProxy) {
        assertThat(selectProxy(Map.of("HTTPS_PROXY", "p:1", "NO_PROXY", noProxy), "https://" + authority))
                .isEqualTo(expectedProxy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://u:marker@p:3128/         | p:3128      | u:marker
            u@p                             | p:80        | u:
            HTTP://corp%5Ca:m%40rk+er@[::2] | [::2]:80    | corp\\a:m@rk+er
            http://u:m@r/k#er:100%@p.test:1 | p.test:1    | u:m@r/k#er:100%
            """)
    void parsesCredentialsWithoutShowingThem(String url, String expectedAddress, String expectedCredentials) {
        ProxySettings settings = new ProxySettings(Map.of("HTTPS_PROXY", url));

        assertThat(settings.findProxy(STORAGE).orElseThrow().authorization().reveal())
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString(expectedCredentials.getBytes(UTF_8)));
        assertThat(settings.describeRoute(STORAGE))
                .isEqualTo("%s through the proxy %s of HTTPS_PROXY", STORAGE, expectedAddress);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://u:marker@p:1", "https://u:marker@p:1", "http://u:marker", "marker:70000"})
    void rejectsMalformedVariableOnlyWhenItApplies(String url) {
        Map<String, String> environment = Map.of("https_proxy", url);

        assertThat(selectProxy(environment, "https://localhost")).isEqualTo("direct");
        assertThatThrownBy(() -> selectProxy(environment, "https://a.test"))
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.PROXY_MISCONFIGURED)
                .hasMessageContaining("https_proxy")
                .hasMessageNotContaining("marker");
    }
}
