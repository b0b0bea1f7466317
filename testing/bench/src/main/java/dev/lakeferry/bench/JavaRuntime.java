package dev.lakeferry.bench;

import dev.lakeferry.testkit.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Links the Java runtime of the distribution from the JDK that runs the build. */
final class JavaRuntime {
    /** jlink adds the modules that these require. Lakeferry uses only the root and US locales, which are in java.base. */
    private static final List<String> MODULES = List.of(
            // Jackson and SnakeYAML use java.beans.
            "java.desktop",
            "java.net.http",
            "java.sql",
            // The PostgreSQL driver uses LDAP names to verify certificates, and GSSAPI. Hadoop refers to SASL and JAAS.
            "java.naming",
            "java.security.jgss",
            "java.security.sasl",
            "jdk.security.auth",
            // Source files can have any character set.
            "jdk.charsets",
            // The operator's metrics and probes.
            "jdk.httpserver",
            "jdk.management",
            // TCP keepalive options.
            "jdk.net",
            // Parquet and its codecs use sun.misc.Unsafe.
            "jdk.unsupported",
            // Diagnostics in a pod: agents, thread dumps and flight recordings.
            "java.instrument",
            "jdk.jcmd",
            "jdk.jfr");

    private JavaRuntime() {}

    /** Replaces {@code outputDirectory} with the runtime. It is not compressed, which would slow down class loading. */
    static void link(Path outputDirectory) throws IOException {
        FileUtils.deleteDirectory(outputDirectory.toFile());
        Command.of(
                        System.getProperty("java.home") + "/bin/jlink",
                        "--add-modules=" + String.join(",", MODULES),
                        "--no-header-files",
                        "--no-man-pages",
                        "--output=" + outputDirectory)
                .runForOutput();
    }
}
