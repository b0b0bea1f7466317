package dev.lakeferry.common.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    private final Redactor redactor = new Redactor();

    /** The operator redacts a stored status again, so redaction must be idempotent. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            no file postgresql:/app:pw@db/dw here  | no file postgresql:/app:***@db/dw here
            'postgresql://app:ab/c d@db/dw'        | 'postgresql://app:***@db/dw'
            'postgresql://app:12/a@b@db/dw'        | 'postgresql://app:***@db/dw'
            'postgresql://app:truncat...'          | 'postgresql://app:***...'
            https://app:pw@proxy:3128              | https://app:***@proxy:3128
            app:pw@db:5432/dw                      | app:***@db:5432/dw
            'box/a.csv?sv=1&sig=a%2Bb': not found  | 'box/a.csv?sv=1&sig=***': not found
            host=db password='a b' port=1          | host=db password='***' port=1
            {"client_secret": "a b"}               | {"client_secret": "***"}
            PGPASSWORD=pw psql                     | PGPASSWORD=*** psql
            stringData.password:pw must be text    | stringData.password:*** must be text
            """)
    void masksCredentialsBySyntax(String text, String expected) {
        assertThat(redactor.redact(text)).isEqualTo(expected);
        assertThat(redactor.redact(expected)).isEqualTo(expected);
    }

    @Test
    void masksAccountKeyWithoutParameterName() {
        assertThat(redactor.redact("no file /home/" + "aB3+".repeat(21) + "aQ=="))
                .isEqualTo("no file /home/***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password authentication failed for user \"app@server\"",
                "spec.postgres.password: unknown field",
                "no answer from http://127.0.0.1:10000/acme/box/a@b.csv",
                "postgresql://db:5432/dw refused the user app@server",
                "abfss://box@acme.dfs.core.windows.net/design=1/sig=2/a.csv",
                "cannot pull registry.example.test:5000/lakeferry:0.1.0@sha256:12ab",
                "a query string such as sv=...&sig=..., not a whole URL"
            })
    void keepsOrdinaryText(String text) {
        assertThat(redactor.redact(text)).isEqualTo(text);
    }

    @Test
    void masksShortRegisteredValueOnlyAsWholeWord() {
        redactor.registerSecret("s3cr");
        redactor.registerSecret("postgres");

        assertThat(redactor.redact("'s3cr' s3crets postgres")).isEqualTo("'***' s3crets postgres");
    }

    @Test
    void keepsIdentifiersOfReport() {
        redactor.registerSecret("data-warehouse");
        CheckReport report =
                new CheckReport("data-warehouse", RunOutcome.FAILED, "Misconfigured", "data-warehouse", null);

        assertThat(redactor.redactMessages(report))
                .extracting(CheckReport::connection, CheckReport::message)
                .containsExactly("data-warehouse", "***");
    }
}
