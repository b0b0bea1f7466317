package dev.lakeferry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lakeferry.testkit.cluster.Cluster;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ServiceGuardTest {
    @Test
    void rejectsServicesInUnitTest() {
        List<ThrowingCallable> accessors = List.of(
                Azurite::start,
                Azurite::getShared,
                Azurite::getSharedSecure,
                Postgres::start,
                Postgres::getShared,
                Spark::getShared,
                LoopbackTls::getShared,
                Cluster::start);
        assertThat(accessors)
                .allSatisfy(accessor -> assertThatIllegalStateException()
                        .isThrownBy(accessor)
                        .withMessageContainingAll("rejectsServicesInUnitTest", "@IntegrationTest"));
    }

    @Test
    @IntegrationTest
    void allowsToolsInIntegrationTest() {
        assertThat(ExecutableLocator.find("openssl")).isExecutable();
    }
}
