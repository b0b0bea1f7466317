package dev.lakeferry.common.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataTypeTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            BINARY => binary
            Decimal( 10 , 2 ) => decimal(10,2)
            MAP < string , list<decimal(5,0)> > => map<string,list<decimal(5,0)>>
            struct<Id : int64, first name:string, "a,""b"">":json> => struct<Id:int64,"first name":string,"a,""b"">":json>
            """)
    void normalizesTypeNames(String input, String canonical) {
        assertThat(DataType.parse(input)).hasToString(canonical).isEqualTo(DataType.parse(canonical));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "varchar",
                "int64 x",
                "list",
                "list<>",
                "list<int64",
                "map<string>",
                "decimal(39,0)",
                "decimal(2,3)",
                "struct<>",
                "struct<a>",
                "struct<a:json,A:json>",
                "struct<\"a:json>"
            })
    void rejectsInvalidTypeName(String name) {
        assertThatThrownBy(() -> DataType.parse(name))
                .isInstanceOf(Failure.Misconfigured.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.INVALID_COLUMN_TYPE)
                .hasMessageContaining("'" + name + "'");
    }

    @Test
    void limitsNestingDepth() {
        assertThat(DataType.parse("list<".repeat(200) + "json" + ">".repeat(200)))
                .isInstanceOf(DataType.ListOf.class);
        assertThatThrownBy(() -> DataType.parse("list<".repeat(100_000))).hasMessageContaining("deeper than 200");
    }
}
