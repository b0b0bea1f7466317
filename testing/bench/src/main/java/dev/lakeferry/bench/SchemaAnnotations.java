package dev.lakeferry.bench;

import java.io.IOException;
import java.lang.classfile.Annotation;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.classfile.attribute.RuntimeVisibleParameterAnnotationsAttribute;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Removes the annotations that only describe the CRD schemas from the worker's copy of the resource types. Jackson would parse each of them
 * in every run, and the JVM would generate a proxy class for each of their types.
 */
final class SchemaAnnotations {
    /** The worker reads {@code Required}, so that one stays. */
    private static final Pattern DESCRIPTORS = Pattern.compile(
            "Lcom/fasterxml/jackson/annotation/Json(Property|Class)Description;|Lio/fabric8/generator/annotation/(Max|Min|Pattern|Size|ValidationRules?);");

    private SchemaAnnotations() {}

    static void removeFrom(Path jar) throws IOException {
        ClassTransform classTransform = (builder, element) -> builder.with(
                element instanceof RuntimeVisibleAnnotationsAttribute attribute ? filterAttribute(attribute) : element);
        ClassTransform transform = classTransform
                .andThen(ClassTransform.transformingFields((builder, element) -> builder.with(
                        element instanceof RuntimeVisibleAnnotationsAttribute attribute
                                ? filterAttribute(attribute)
                                : element)))
                .andThen(ClassTransform.transformingMethods((builder, element) -> builder.with(
                        switch (element) {
                            case RuntimeVisibleAnnotationsAttribute attribute -> filterAttribute(attribute);
                            case RuntimeVisibleParameterAnnotationsAttribute attribute ->
                                RuntimeVisibleParameterAnnotationsAttribute.of(attribute.parameterAnnotations().stream()
                                        .map(SchemaAnnotations::filterAnnotations)
                                        .toList());
                            default -> element;
                        })));
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path file :
                    entries.filter(entry -> entry.toString().endsWith(".class")).toList()) {
                Files.write(file, ClassFile.of().transformClass(ClassFile.of().parse(file), transform));
            }
        }
    }

    private static RuntimeVisibleAnnotationsAttribute filterAttribute(RuntimeVisibleAnnotationsAttribute attribute) {
        return RuntimeVisibleAnnotationsAttribute.of(filterAnnotations(attribute.annotations()));
    }

    private static List<Annotation> filterAnnotations(List<Annotation> annotations) {
        return annotations.stream()
                .filter(annotation ->
                        !DESCRIPTORS.matcher(annotation.className()).matches())
                .toList();
    }
}
