package dev.lakeferry.io.context;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerContextTest {
    private static final Pattern PROCESS_RESOURCES = Pattern.compile(
            "java\\.lang\\.Runtime\\.(maxMemory|availableProcessors)"
                    + "|java\\.lang\\.Thread\\.(<init>|of\\w+|startVirtualThread)|java\\.util\\.concurrent\\.Executors\\.\\w+"
                    + "|java\\.time\\.\\w+\\.now|java\\.lang\\.System\\.currentTimeMillis|java\\.nio\\.file\\.Files\\.createTemp\\w+");

    @Test
    void ownsMemoryThreadsClockAndTemporaryFiles() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..io.context..", "..io.temp..", "..console..")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "a resource of the process is used", WorkerContextTest::isProcessResource))
                .check(new ClassFileImporter()
                        .importUrl(WorkerContext.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()));
    }

    private static boolean isProcessResource(JavaAccess<?> access) {
        return PROCESS_RESOURCES
                .matcher(access.getTargetOwner().getName() + "." + access.getName())
                .matches();
    }

    @ParameterizedTest
    @CsvSource({"32, 1", "128, 2", "256, 3", "1024, 13"})
    void limitsTaskCountByHeapSize(long heapMebibytes, int expectedTaskCount) {
        assertThat(new MemoryManager(heapMebibytes << 20).getMaxTaskCount()).isEqualTo(expectedTaskCount);
    }
}
