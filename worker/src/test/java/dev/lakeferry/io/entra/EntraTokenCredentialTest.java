package dev.lakeferry.io.entra;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntraTokenCredentialTest {
    @ParameterizedTest
    @CsvSource({
        "acme.blob.core.windows.net,login.microsoftonline.com",
        "acme.blob.core.chinacloudapi.cn,login.chinacloudapi.cn",
        "acme.blob.core.usgovcloudapi.net,login.microsoftonline.us"
    })
    void resolvesAuthorityPerCloud(String resourceHost, String authority) {
        assertThat(EntraTokenCredential.getDefaultAuthority(resourceHost)).isEqualTo("https://" + authority + "/");
    }
}
