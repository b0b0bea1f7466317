/**
 * The worker's SLF4J backend. It has no configuration file, and so adds no measurable time to the start of a command.
 * The engine and the connectors use only the SLF4J API.
 */
@NullMarked
package dev.lakeferry.console.log;

import org.jspecify.annotations.NullMarked;
