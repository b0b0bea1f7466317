package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvOptionsTest extends PreviewTestBase {
    /** In {@code csv}, a tilde represents a line feed. */
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            csv: {header: Generated} => 1,x~2,y => {'f0':1,'f1':'x'} {'f0':2,'f1':'y'}
            csv: {header: Provided, columnNames: [k, v]} => 1,x~2,y => {'k':1,'v':'x'} {'k':2,'v':'y'}
            csv: {header: Provided, columnNames: [k, v]} => 1,x,~2,y, => {'k':1,'v':'x'} {'k':2,'v':'y'}
            csv: {header: Provided, columnNames: [k], skipRowsBeforeHeader: 1} => old~1 => {'k':1}
            csv: {header: Generated, skipRowsAfterHeader: 1} => old~1 => {'f0':1}
            csv: {delimiter: '::'} => k::v~1::a:b => {'k':1,'v':'a:b'}
            csv: {quote: '#'} => k,v~1,#a,b# => {'k':1,'v':'a,b'}
            csv: {quote: ''} => k,v~1,"a => {'k':1,'v':'\\'a'}
            csv: {escape: '\\'} => k,v~1,"6\\" nail" => {'k':1,'v':'6\\' nail'}
            csv: {escape: '\\', doubleQuote: false} => k,v~1,"6\\""~2,"" => {'k':1,'v':'6\\''} {'k':2,'v':''}
            csv: {skipRowsBeforeHeader: 1} => a,b~k,v~x,y => {'k':'x','v':'y'}
            csv: {skipRowsAfterHeader: 1} => k,v~kg,"m~s"~1,2 => {'k':1,'v':2}
            csv: {nullValues: [NA]} => k,v~NA,NA~1,x => {'k':null,'v':null} {'k':1,'v':'x'}
            csv: {nullValues: [NA], stringsCanBeNull: false} => k,v,w~NA,NA,NA~1,x,NA~,,NA => {'k':null,'v':'NA','w':'NA'} {'k':1,'v':'x','w':'NA'} {'k':null,'v':'','w':'NA'}
            csv: {emptyValue: EMPTY} => k,v~1,EMPTY~2,x => {'k':1,'v':''} {'k':2,'v':'x'}
            csv: {trueValues: [ja], falseValues: [nein]} => k,v~ja,Ja~nein,nein => {'k':true,'v':'Ja'} {'k':false,'v':'nein'}
            csv: {ignoreLeadingWhitespace: true} => k,v~ a ,  " b,c"~d,e => {'k':'a ','v':' b,c'} {'k':'d','v':'e'}
            csv: {ignoreTrailingWhitespace: true} => k,v~ a ,"b " ~d,e => {'k':' a','v':'b '} {'k':'d','v':'e'}
            csv: {decimalSeparator: ','} => k;v~x;1,234 => {'k':'x','v':1.234}
            csv: {thousandsSeparator: ','} => k;v~x;1,234 => {'k':'x','v':1234}
            csv: {keepEmptyRows: true} => k,v~1,x~~,~ => {'k':1,'v':'x'} {'k':null,'v':null} {'k':null,'v':null}
            inferTypes: false => k~1 => {'k':'1'}
            prefersDecimal: true => k,v~1.5,1e300~2.25,1 => {'k':1.50,'v':1.0E300} {'k':2.25,'v':1.0}
            dateFormat: yyyyMMdd => k~20240131 => {'k':'2024-01-31'}
            timestampFormat: dd/MM/yyyy HH:mm => k~01/02/2024 10:00 => {'k':'2024-02-01T10:00:00'}
            """)
    void appliesEachOption(String option, String csv, String expected) {
        putFile("a.csv", csv.replace('~', '\n'));
        assertThat(previewRows(option, "")).isEqualTo(expected);
        assertThat(runPreview("").out()).isNotEqualTo(runPreview(option).out());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            csv: {doubleQuote: false} => k,v~1,"a""b" => line 2: text follows a closing quote
            csv: {multiLine: false} => k,v~1,"a~b" => line 2: a quote is not closed on its line
            csv: {header: Provided, columnNames: [k]} => k,v~1,2 => line 1: the row has 2 fields, but files.csv.columnNames has 1
            """)
    void rejectsInputUnderStricterOptions(String option, String csv, String message) {
        putFile("a.csv", csv.replace('~', '\n'));
        assertThat(runPreview("").status()).isZero();
        runPreview(option).assertFailed(3, ErrorCode.MALFORMED_RECORD, message);
    }

    @Test
    void parsesDeclaredBinaryAndNestedColumns() {
        putFile("a.csv", "b,l\nAAH/,\"[1, 2]\"\n\\x0001ff,\n");
        assertThat(previewRows("", "columns: [{name: b, type: binary}, {name: l, type: list<float64>}]"))
                .isEqualTo("{'b':'AAH/','l':[1.0,2.0]} {'b':'AAH/','l':null}");
        putFile("a.csv", "b\nnot base64\n");
        runPreview("", "columns: [{name: b, type: binary}]", "jsonl")
                .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "line 2, column 'b'", "neither base64 nor");
    }

    @Test
    void ignoresOrCollectsUndeclaredColumns() {
        putFile("y=2027/a.csv", "id,note,gap\n1,007,\n");
        assertThat(previewRows("", "columns: [{name: ID}], undeclaredColumns: Ignore"))
                .isEqualTo("{'ID':1}");
        assertThat(previewRows("", "columns: [{name: id}], undeclaredColumns: Collect"))
                .isEqualTo("{'id':1,'_ab_additional_properties':{'note':'007','y':'2027'}}");
        runPreview("", "columns: [{name: typo}], undeclaredColumns: Ignore", "jsonl")
                .assertFailed(3, ErrorCode.NO_COLUMNS_SELECTED, "a.csv has none of the columns");
    }

    @Test
    void usesFirstFileSchemaWithoutMergeSchema() {
        putFile("0.csv", "");
        putFile("a.csv", "id\n1\n");
        putFile("b.csv", "more,id\nx,2\n");
        assertThat(previewRows()).isEqualTo("{'id':1,'more':null} {'id':2,'more':'x'}");
        assertThat(previewRows("mergeSchema: false", "")).isEqualTo("{'id':1} {'id':2}");
        assertThat(runPreview("mergeSchema: false").err()).contains("b.csv: omitted the columns [more]");
    }

    @Test
    void parsesUnicodeMinusSign() {
        putFile("a.csv", "n,x\n\u22123,\u22123.75\n4,1\n");
        assertThat(previewRows()).isEqualTo("{'n':-3,'x':-3.75} {'n':4,'x':1.0}");
    }
}
