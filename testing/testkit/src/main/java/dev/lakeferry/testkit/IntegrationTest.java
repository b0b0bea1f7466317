package dev.lakeferry.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Moves a test out of the unit tier, and allows it to use the services of the test kit. A class that gets a service in a
 * field or a {@code @BeforeAll} method needs the annotation on the class. Subclasses and nested classes inherit it.
 */
@Tag(IntegrationTest.TAG)
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface IntegrationTest {
    String TAG = "integration";
}
