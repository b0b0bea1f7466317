package dev.lakeferry.api.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileFilterTest {
    private static final Instant NOW = Instant.parse("2027-01-04T12:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiterString = " : ", textBlock = """
            exclude : *.tmp : a.tmp : false
            exclude : *.tmp : in/x/a.tmp : false
            exclude : *.tmp : in/a.csv : true
            exclude : in/*.csv : in/a.csv : false
            exclude : in/*.csv : in/x/a.csv : true
            exclude : in/*.csv : x/in/a.csv : true
            exclude : box/in/*.csv : in/a.csv : false
            exclude : /a.csv : a.csv : false
            exclude : /a.csv : in/a.csv : true
            exclude : old : in/old/x/a.csv : false
            exclude : old : in/older/a.csv : true
            exclude : old/ : in/old/a.csv : false
            exclude : old/ : in/old : true
            exclude : **/old/** : in/old/a.csv : false
            exclude : box : in/a.csv : true
            exclude : b* : in/a.csv : true
            exclude : */a.csv : a.csv : true
            regex : 2027-\\d\\d : in/2027-01.csv : true
            regex : ^in/ : in/a.csv : true
            regex : ^box/ : in/a.csv : false
            """)
    void selectsByPath(String field, String value, String path, boolean expected) {
        assertThat(createFilter(field, field.equals("exclude") ? List.of(value) : value)
                        .accepts(path, NOW))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "modifiedAfter,2027-01-02,2027-01-02T00:00:00Z,true",
        "modifiedAfter,2027-01-02,2027-01-01T23:59:59Z,false",
        "modifiedAfter,2027-01-02T10:00:00Z,2027-01-02T09:59:59Z,false",
        "modifiedAfter,2027-01-02T10:00:00.000000+01:00,2027-01-02T09:00:00Z,true",
        "minAge,1h30m,2027-01-04T10:30:00Z,true",
        "minAge,1h30m,2027-01-04T10:30:01Z,false",
        "minAge,1d5s,2027-01-03T11:59:56Z,false"
    })
    void selectsByModificationTime(String field, String value, Instant modificationTime, boolean expected) {
        assertThat(createFilter(field, value).accepts("a.csv", modificationTime))
                .isEqualTo(expected);
    }

    private static FileFilter createFilter(String field, Object value) {
        return FileFilter.of(
                Json.read(Json.write(Map.of("path", "box/**", field, value)), FilesSpec.class), "box", NOW);
    }
}
