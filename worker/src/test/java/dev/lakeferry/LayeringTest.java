package dev.lakeferry;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lakeferry.api.stream.CursorSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.api.sync.SyncSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class LayeringTest {
    private static final JavaClasses WORKER = new ClassFileImporter().importPath("target/classes");

    /** The classes below {@code runtime} that translate specs into options, with their nested classes. */
    private static final String SPEC_MAPPERS =
            "dev\\.lakeferry\\.(format\\..*FormatFactory|connector\\..*(Factory|Connector|ConnectionContext|StorageHandler|Importer|OutputFormat))(\\$.*)?";

    /** The enums of resource specs that any layer may use, because a copy would only repeat their constants. */
    private static final Class<?>[] SHARED_SPEC_ENUMS = {
        SyncSpec.Mode.class,
        SyncSpec.OnBadFile.class,
        SyncSpec.OnBadRecord.class,
        SyncSpec.OnFileChange.class,
        SyncSpec.OnSchemaChange.class,
        SyncSpec.OnSourceChange.class,
        CursorSpec.Nulls.class,
        FilesDestinationSpec.Compression.class
    };

    @Test
    void restrictsDependenciesToLowerLayers() {
        var layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        for (String layer :
                List.of("data", "io", "format", "spi", "engine", "ledger", "connector", "runtime", "console", "cli")) {
            layers = layers.layer(layer).definedBy("dev.lakeferry." + layer + "..");
        }
        layers.whereLayer("data")
                .mayNotAccessAnyLayer()
                .whereLayer("io")
                .mayOnlyAccessLayers("data")
                .whereLayer("format")
                .mayOnlyAccessLayers("io", "data")
                .whereLayer("spi")
                .mayOnlyAccessLayers("data")
                .whereLayer("engine")
                .mayOnlyAccessLayers("spi", "io", "data")
                .whereLayer("ledger")
                .mayOnlyAccessLayers("spi", "io", "data")
                .whereLayer("connector")
                .mayOnlyAccessLayers("ledger", "spi", "format", "io", "data")
                .whereLayer("console")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(WORKER);
    }

    @Test
    void engineUsesNoObjectStore() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.lakeferry.engine..", "dev.lakeferry.format..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.lakeferry.io.storage..")
                .check(WORKER);
    }

    /** Jackson 2 is on the class path for libraries. Delta Kernel throws its exceptions. */
    @Test
    void restrictsJackson2ToDeltaKernel() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.lakeferry.connector.delta.log")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.fasterxml.jackson.core..", "com.fasterxml.jackson.databind..")
                .check(WORKER);
    }

    @Test
    void restrictsResourceSpecsToFactories() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.lakeferry.cli..", "dev.lakeferry.console..", "dev.lakeferry.runtime..")
                .and()
                .haveNameNotMatching(SPEC_MAPPERS)
                .should()
                .dependOnClassesThat(not(belongToAnyOf(SHARED_SPEC_ENUMS))
                        .and(nameMatching("dev\\.lakeferry\\.(api|protocol)\\..*(Spec|RunPlan)(\\$.*)?")))
                .check(WORKER);
    }

    /** The compiler inlines constants, so only the sources show their use. */
    @Test
    void usesNoConstantsOfResourceSpecs() throws IOException {
        Pattern constantReference = Pattern.compile("\\wSpec\\.[A-Z][A-Z_]+\\b");
        for (String layer : List.of("data", "io", "format", "spi", "engine", "ledger")) {
            for (File source : FileUtils.listFiles(new File("src/main/java/dev/lakeferry", layer), null, true)) {
                assertThat(Files.readAllLines(source.toPath()))
                        .as(source.getName())
                        .noneMatch(constantReference.asPredicate());
            }
        }
    }

    @Test
    void keepsJdbcIndependentOfDialectClasses() {
        noClasses()
                .that()
                .resideInAPackage("dev.lakeferry.connector.jdbc..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..postgres..", "..postgresql..", "..duckdb..")
                .check(WORKER);
    }

    @Test
    void restrictsDeltaKernelToOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.lakeferry.connector.delta.log")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.delta..")
                .check(WORKER);
    }
}
