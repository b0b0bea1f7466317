package dev.lakeferry;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.implement;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.connector.file.source.SeekableFile;
import dev.lakeferry.format.FormatRegistry;
import dev.lakeferry.runtime.ConnectorRegistry;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Only the registries and the API types name a connector or a format. The rules find new packages by themselves. */
class RegistryIsolationTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrls(Stream.of(ConnectorRegistry.class, ConnectionSpec.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .distinct()
                    .toList());

    /** The packages below {@code connector} that are libraries for several connectors. */
    private static final Set<String> SHARED_CONNECTOR_PACKAGES = Set.of("jdbc", "lakehouse", "output", "storage");

    /** {@link SeekableFile} is exempt, because table formats read their data files with it. */
    @Test
    void restrictsConnectorsToRegistry() {
        assertThat(listSubpackages("connector", SHARED_CONNECTOR_PACKAGES))
                .contains("postgres", "azure", "delta")
                .allSatisfy(connector -> noClasses()
                        .that(resideOutsideOfPackage("dev.lakeferry.connector.%s..".formatted(connector))
                                .and(not(equivalentTo(ConnectorRegistry.class))))
                        .should()
                        .dependOnClassesThat(resideInAPackage("dev.lakeferry.connector.%s..".formatted(connector))
                                .and(not(equivalentTo(SeekableFile.class))))
                        .check(CLASSES));
    }

    @Test
    void restrictsFormatsToRegistry() {
        assertThat(listSubpackages("format", Set.of("typed")))
                .contains("csv", "parquet")
                .allSatisfy(format -> noClasses()
                        .that(resideOutsideOfPackages(listPackagesUsingFormat(format))
                                .and(not(equivalentTo(FormatRegistry.class))))
                        .should()
                        .dependOnClassesThat(resideInAPackage("dev.lakeferry.format.%s..".formatted(format)))
                        .check(CLASSES));
    }

    /** Parquet is also the format of a table's data files, and of the rows that DuckDB exports. */
    private static String[] listPackagesUsingFormat(String format) {
        List<String> packages = format.equals("parquet")
                ? List.of("format.parquet", "connector.lakehouse", "connector.delta", "connector.duckdb")
                : List.of("format." + format);
        return packages.stream().map("dev.lakeferry.%s.."::formatted).toArray(String[]::new);
    }

    @ParameterizedTest
    @EnumSource(ConnectionType.class)
    void restrictsConnectionTypeToItsConnector(ConnectionType type) {
        String connectorPackage = new ConnectorRegistry(WORKER_CONTEXT)
                .getFactory(type)
                .getClass()
                .getPackageName();
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.lakeferry.api..", connectorPackage + "..")
                .should()
                .accessField(ConnectionType.class, type.name())
                .orShould()
                .callMethod(ConnectionSpec.class, type.getFieldName())
                .check(CLASSES);
    }

    @Test
    void restrictsResolvedConnectionsToConnectors() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..runtime..",
                        "..cli..",
                        "..engine..",
                        "..protocol..",
                        "..connector.jdbc..",
                        "..connector.storage..")
                .should()
                .dependOnClassesThat(implement(ResolvedConnection.class))
                .check(CLASSES);
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void findsFormatByEachOfItsExtensions(FileFormat format) {
        assertThat(FormatRegistry.getFactory(format).getExtensions())
                .isNotEmpty()
                .allSatisfy(extension -> assertThat(FormatRegistry.findFormat("a." + extension + ".gz"))
                        .contains(format));
    }

    private static List<String> listSubpackages(String parent, Set<String> excludedNames) {
        return CLASSES.getPackage("dev.lakeferry." + parent).getSubpackages().stream()
                .map(JavaPackage::getRelativeName)
                .filter(name -> !excludedNames.contains(name))
                .toList();
    }
}
