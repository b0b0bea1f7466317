package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.dialect.KeyExpressions;

/** The key expressions for DuckDB, which lacks the standard function {@code normalize}. */
final class DuckDbKeyExpressions extends KeyExpressions {
    DuckDbKeyExpressions() {
        super(STANDARD);
    }

    @Override
    protected String composeUnicode(String expression) {
        return "nfc_normalize(%s)".formatted(expression);
    }
}
