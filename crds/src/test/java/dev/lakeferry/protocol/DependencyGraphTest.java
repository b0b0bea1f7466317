package dev.lakeferry.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependencyGraphTest {
    /** Parses {@code edges} such as {@code "ab bc"}, in which a depends on b, and b on c. */
    private static DependencyGraph<String> parseGraph(String edges) {
        return new DependencyGraph<>(
                sync -> Stream.of(edges.split(" "))
                        .filter(edge -> edge.startsWith(sync))
                        .map(edge -> edge.substring(1))
                        .toList(),
                sync -> sync);
    }

    @ParameterizedTest
    @CsvSource({"aa, a -> a", "ab ba, a -> b -> a", "ax xy yx ab bc ca, a -> b -> c -> a"})
    void reportsMembersOfCycle(String edges, String expectedCycle) {
        assertThatExceptionOfType(Failure.Misconfigured.class)
                .isThrownBy(() -> parseGraph(edges).checkNotInCycle("a"))
                .withMessageContaining("cycle " + expectedCycle + ".")
                .extracting(Failure::getErrorCode)
                .isEqualTo(ErrorCode.DEPENDENCY_CYCLE);
    }

    @ParameterizedTest
    @CsvSource({"ab ac bd cd", "ab bc cb"})
    void acceptsSyncOutsideCycle(String edges) {
        assertThatNoException().isThrownBy(() -> parseGraph(edges).checkNotInCycle("a"));
    }

    @Test
    void sortsDependenciesFirstAndOtherwiseKeepsOrder() {
        assertThat(parseGraph("ab ac bd cd").sortTopologically(List.of("z", "a", "b", "c", "d", "e")))
                .containsExactly("z", "d", "b", "c", "a", "e");
    }
}
