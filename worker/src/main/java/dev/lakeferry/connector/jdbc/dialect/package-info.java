/**
 * The SQL text that the supported databases share. The classes are stateless and thread-safe, and execute nothing. A
 * connector extends a class to override the statements that its database writes differently.
 *
 * <p>A {@code String} parameter is SQL text unless its documentation calls it a name or a value. A parameter named
 * {@code rows} is a FROM clause without the keyword, which can end in a WHERE condition.
 */
@NullMarked
package dev.lakeferry.connector.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
