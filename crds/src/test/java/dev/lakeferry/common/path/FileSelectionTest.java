package dev.lakeferry.common.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection.Scope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSelectionTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " : ", textBlock = """
            in/*.csv : in/a.csv : true
            in/*.csv : in/b.txt : false
            in/*.csv : in/x/c.csv : false
            in/*.csv : in/a.csvx : false
            in/**/*.csv : in/a.csv : true
            in/**/*.csv : in/x/y/a.csv : true
            in/**/a.csv : in/xa.csv : false
            in/**.csv : in/x/a.csv : true
            ** : x/_hidden.csv : true
            ** : x/_SUCCESS : false
            ** : x/.a.csv.crc : false
            ** : x/_temporary/0/a.csv : false
            ** : _dlt_loads/a.csv : false
            x/_SUCCESS : x/_SUCCESS : true
            a?.csv : a1.csv : true
            a?.csv : a/.csv : false
            a?.csv : a😀.csv : true
            [a-c].csv : b.csv : true
            [!a-c].csv : b.csv : false
            a[!x]b : a/b : false
            {a,b{1,2}}.csv : b2.csv : true
            {a,b}.csv : c.csv : false
            a.csv|b/*.csv : b/c.csv : true
            a.csv|*.csv|a.csv|a* : a.csv : true
            a+(1).csv : a+(1).csv : true
            a\\[1].csv : a[1].csv : true
            a#1.csv : a#1.csv : true
            data#csv : data : true
            """)
    void matchesPathsAgainstGlobs(String globs, String path, boolean expected) {
        FileSelection selection = FileSelection.parseContainerPath("box/" + globs);
        assertThat(selection.computeScopes())
                .filteredOn(scope -> path.startsWith(scope.prefix()) && selection.matches(scope, path))
                .hasSize(expected ? 1 : 0);
    }

    @Test
    void listsEachFileOnceAndOnlyUnderFixedPrefixes() {
        FileSelection selection = FileSelection.parseContainerPath("box/in/2024/*.csv|out/a.csv|in/**|x/*.csv#CSV");
        assertThat(selection.container()).isEqualTo("box");
        assertThat(selection.computeScopes())
                .containsExactly(
                        new Scope.Listing("in/", Integer.MAX_VALUE),
                        new Scope.File("out/a.csv"),
                        new Scope.Listing("x/", 2));
        assertThat(FileSelection.findHint("box/x/*.csv#CSV")).contains(new FileSelection.Hint(FileFormat.CSV, false));
    }

    @Test
    void treatsEscapedPathAsLiteral() {
        String path = "a*b?[c]{d,e}|f\\g#csv";
        Glob glob = FileSelection.parseLocalPath(Glob.escape(path)).globs().getFirst();
        assertThat(glob.isLiteral()).isTrue();
        assertThat(glob.getPrefix()).isEqualTo(path);
        assertThat(glob.matches(path)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " : ", textBlock = """
            box : must be container/glob
            */a.csv : must be container/glob
            box/../a.csv : must be a relative path
            box/\\.\\./a.csv : must be a relative path
            box//a.csv : must be a relative path
            box/a.csv| : must be a relative path
            box/[a : unclosed [
            box/{a,b : unclosed {
            box/[z-a] : not a valid set
            """)
    void rejectsInvalidPath(String path, String expectedMessage) {
        assertThatThrownBy(() -> FileSelection.parseContainerPath(path))
                .isInstanceOf(Failure.Misconfigured.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.INVALID_PATH_PATTERN)
                .hasMessageContaining(expectedMessage);
    }
}
