package dev.lakeferry.engine.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Disambiguates column names that differ only in case, such as {@code t} and {@code T}. One gets a suffix, as in {@code
 * T_case2}. The result preserves the original case, so it matches again regardless of the column order in later files.
 * A plain number is not used because a name such as {@code Phone_2} is often a separate column.
 *
 * @param isKnown tests whether a column is declared or exists under exactly the given name
 */
record CaseCollisionResolver(Predicate<String> isKnown, Predicate<String> isKnownIgnoringCase) {
    private static final int MAX_CASE_VARIANTS = 9;

    List<String> resolveNames(List<String> names) {
        Set<String> fileColumnNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        fileColumnNames.addAll(names);
        Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.stream().filter(isKnown).forEach(usedNames::add);
        List<String> resolved = new ArrayList<>();
        for (String name : names) {
            Optional<String> existingVariant = isKnown.test(name) || !isKnownIgnoringCase.test(name)
                    ? Optional.empty()
                    : findCaseVariant(name).filter(variant -> !fileColumnNames.contains(variant));
            resolved.add(existingVariant
                    .filter(usedNames::add)
                    .orElseGet(() -> isKnown.test(name) || usedNames.add(name)
                            ? name
                            : generateSuffixedNames(name)
                                    .filter(candidate -> !fileColumnNames.contains(candidate)
                                            && !isKnownIgnoringCase.test(candidate))
                                    .filter(usedNames::add)
                                    .findFirst()
                                    .orElseThrow()));
        }
        return resolved;
    }

    /** Returns the suffixed column that was created for exactly {@code name}. */
    Optional<String> findCaseVariant(String name) {
        return generateSuffixedNames(name)
                .limit(MAX_CASE_VARIANTS)
                .filter(isKnown)
                .findFirst();
    }

    private static Stream<String> generateSuffixedNames(String name) {
        return Stream.iterate(2, number -> number + 1).map(number -> name + "_case" + number);
    }
}
