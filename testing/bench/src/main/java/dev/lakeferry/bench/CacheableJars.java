package dev.lakeferry.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Removes from a jar what keeps the JVM from caching its classes. */
final class CacheableJars {
    /** picocli and the Brotli decoder. */
    private static final String JAVA_5_JARS = "(picocli|dec)-.*";

    private CacheableJars() {}

    static void prepare(Path jar) throws IOException {
        unsignAndUnseal(jar);
        if (jar.getFileName().toString().matches(JAVA_5_JARS)) {
            upgradeClassVersion(jar);
        }
    }

    /**
     * Removes signatures and sealing. The JVM caches no class of a signed jar and verifies each class digest on load.
     * With cached classes of a sealed jar, it fails to start once the directory in which they were recorded no longer
     * exists.
     */
    private static void unsignAndUnseal(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"), 2)) {
            List<Path> signatures = entries.filter(
                            entry -> entry.toString().matches("/META-INF/[^/]+\\.(SF|RSA|DSA|EC)"))
                    .toList();
            for (Path signature : signatures) {
                Files.delete(signature);
            }
            Path file = zip.getPath("/META-INF/MANIFEST.MF");
            if (!signatures.isEmpty()
                    || (Files.exists(file) && Files.readString(file, ISO_8859_1).contains("Sealed:"))) {
                Manifest manifest = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file)));
                manifest.getEntries().clear();
                manifest.getMainAttributes().remove(Attributes.Name.SEALED);
                try (OutputStream out = Files.newOutputStream(file)) {
                    manifest.write(out);
                }
            }
        }
    }

    /** Upgrades Java 5 class files, which the JVM does not cache because they have no stack maps. */
    private static void upgradeClassVersion(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"));
                URLClassLoader loader =
                        new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(loader))));
            ClassTransform upgrade = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                    .andThen((builder, element) -> builder.with(
                            element instanceof ClassFileVersion
                                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                                    : element));
            for (Path file :
                    entries.filter(entry -> entry.toString().endsWith(".class")).toList()) {
                Files.write(file, files.transformClass(files.parse(file), upgrade));
            }
        }
    }
}
