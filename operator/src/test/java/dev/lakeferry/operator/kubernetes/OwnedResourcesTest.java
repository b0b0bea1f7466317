package dev.lakeferry.operator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import org.junit.jupiter.api.Test;

class OwnedResourcesTest {
    @Test
    void derivesValidUniqueJobNameFromLongOwnerName() {
        Sync sync = new Sync();
        sync.setMetadata(new ObjectMetaBuilder()
                .withName("a.".repeat(126) + "a")
                .withUid("one")
                .build());
        String name = OwnedResources.createJobName(sync, "-check", 9_999_999_999L);
        assertThat(name).matches("[a-z][-a-z0-9]{0,61}[0-9]");
        sync.getMetadata().setUid("two");
        assertThat(OwnedResources.createJobName(sync, "-check", 9_999_999_999L)).isNotEqualTo(name);
    }
}
