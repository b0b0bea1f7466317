/** What the connectors of all object stores share. */
@NullMarked
package dev.lakeferry.connector.storage;

import org.jspecify.annotations.NullMarked;
