/** The Connection resource, which specifies the location of a data store and how to authenticate to it. */
@NullMarked
package dev.lakeferry.api.connection;

import org.jspecify.annotations.NullMarked;
