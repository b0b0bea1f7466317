package dev.lakeferry.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** Marks the tests that {@code ./dev test azure} runs. They must use no storage other than {@link TestAccount}. */
@Tag("account")
@IntegrationTest
@ExtendWith(TestAccount.Cleanup.class)
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AccountTest {}
