/** Fakes for the parts of Azure that Azurite lacks: authentication, the Data Lake API and fault injection. */
@NullMarked
package dev.lakeferry.testkit.azure;

import org.jspecify.annotations.NullMarked;
