package dev.lakeferry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import dev.lakeferry.common.Json;
import dev.lakeferry.operator.sync.MockSyncTestBase;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RedactionTest extends MockSyncTestBase {
    private static final String URI = "postgresql://app:Zqx7@127.0.0.1:1/dw";
    private static final String REDACTED_URI = "postgresql://app:***@127.0.0.1:1/dw";

    @Test
    void redactsSpecValueInCondition() {
        createSyncWithDependencies("timeZone: '%s'".formatted(URI));

        awaitCondition("Stalled", REDACTED_URI);
    }

    @Test
    void redactsWorkerMessageInStatusAndEvent() {
        createSyncWithDependencies("");
        finishJob(awaitJob(1), 2, Map.of("reason", "Misconfigured", "message", URI, "streams", List.of()));

        await().untilAsserted(() -> assertThat(client.v1().events().list().getItems())
                .extracting(Event::getMessage)
                .contains("Run 1 failed: " + REDACTED_URI));
        assertThat(Json.write(getStatus())).contains(REDACTED_URI).doesNotContain("Zqx7");
    }

    @Test
    void redactsLogMessageAndException() {
        LoggingEvent event = new LoggingEvent(
                "",
                new LoggerContext().getLogger("test"),
                Level.WARN,
                "Cannot use \"{}\"",
                new IllegalStateException(URI),
                new Object[] {URI});
        event.setMDCPropertyMap(Map.of());

        JsonNode line = Json.read(new String(new RedactingJsonEncoder().encode(event), UTF_8), JsonNode.class);

        assertThat(line.at("/throwable/message").asString()).isEqualTo(REDACTED_URI);
        assertThat(line.toString()).doesNotContain("Zqx7");
    }
}
