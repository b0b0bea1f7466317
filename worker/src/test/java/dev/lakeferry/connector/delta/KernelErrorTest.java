package dev.lakeferry.connector.delta;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.log.DeltaLog;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.testkit.TestDirectory;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelErrorTest {
    @TempDir
    Path directory;

    @Test
    void reportsAnUnexpectedExceptionAsAnInternalError() {
        NullPointerException defect = new NullPointerException("defect");
        ObjectStore store = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, _) -> {
                    if (method.getName().equals("getRoot")) {
                        return "account/container/";
                    }
                    throw defect;
                });
        assertThatThrownBy(
                        new DeltaLog(new TableLocation(store, "t/", _ -> Optional.empty()), WORKER_CONTEXT.clock())
                                ::loadLatestSnapshot)
                .isInstanceOf(Failure.Internal.class)
                .hasMessageContaining("account/container/t")
                .hasRootCause(defect);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00000000000000000000.json | {"protocol":
            00000000000000000003.json | {"commitInfo":{}}
            """)
    void reportsADamagedLogAsMisconfigured(String fileName, String content) {
        new TestDirectory(directory).write("t/_delta_log/" + fileName, content + "\n");
        assertThatThrownBy(new DeltaLog(
                        new TableLocation(
                                new LocalStore(directory, "lake", directory, WORKER_CONTEXT.executor()),
                                "t/",
                                _ -> Optional.empty()),
                        WORKER_CONTEXT.clock())::loadLatestSnapshot)
                .isInstanceOf(Failure.Misconfigured.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.DELTA_TABLE_UNREADABLE)
                .hasMessageContaining("cannot be used");
    }
}
