package dev.lakeferry.common.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.ErrorCode;
import java.security.cert.Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;

class CaCertificatesTest {
    private final List<Certificate> jvmAuthorities =
            CaCertificates.NONE.withJvmAuthorities().certificates();
    private final String pem = new CaCertificates(jvmAuthorities.subList(0, 1)).formatPem();

    @Test
    void parsesEveryCertificateBetweenComments() {
        String second = new CaCertificates(jvmAuthorities.subList(1, 2)).formatPem();

        assertThat(CaCertificates.parse("ca.crt", "# Root - 1\n" + pem + "Issuer: x\n" + second.strip())
                        .certificates())
                .isEqualTo(jvmAuthorities.subList(0, 2));
    }

    @Test
    void keepsJvmAuthorities() {
        assertThat(CaCertificates.parse("ca.crt", pem).withJvmAuthorities().certificates())
                .hasSize(jvmAuthorities.size() + 1)
                .containsAll(jvmAuthorities);
    }

    @Test
    void rejectsTextWithoutCertificateOrWithTruncatedOne() {
        assertThatThrownBy(() -> CaCertificates.parse("ca.crt", "marker"))
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.INVALID_CA_CERTIFICATE)
                .hasMessageContaining("ca.crt contains no certificate")
                .hasMessageNotContaining("marker");
        assertThatThrownBy(() -> CaCertificates.parse("ca.crt", pem + pem.substring(0, 200)))
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.INVALID_CA_CERTIFICATE)
                .hasMessageContaining("certificate 2 in ca.crt is malformed");
    }
}
