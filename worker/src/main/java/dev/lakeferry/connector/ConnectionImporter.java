package dev.lakeferry.connector;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Converts the connection settings of other tools to Connections of one type. An error message must never quote a
 * component that could be a credential.
 */
public interface ConnectionImporter {
    enum Role {
        SOURCE,
        DESTINATION
    }

    /**
     * A URI in the syntax of ingestr.
     *
     * @param scheme in lower case, and without a driver suffix such as {@code +psycopg2}
     * @param address all text after {@code ://}
     */
    record ConnectionUri(String scheme, String address) {
        /** Omits the address, which may have credentials. */
        @Override
        public String toString() {
            return scheme + "://";
        }
    }

    /** Returns the URI schemes of this type, in lower case. */
    List<String> getUriSchemes();

    /** Returns a typical URI, for help texts. */
    String getUriExample();

    /** Converts {@code uri}, whose scheme is one of {@link #getUriSchemes}, to the Connection {@code name}. */
    ImportedConnection importUri(String name, ConnectionUri uri, Role role);

    /** Returns the key of this type under {@code connections} in a {@code .bruin.yml}, if it has one. */
    default Optional<String> getBruinPlatform() {
        return Optional.empty();
    }

    /** Converts the {@code fields} of a connection of the {@link #getBruinPlatform platform} in {@code configFile}. */
    default ImportedConnection importBruinConnection(String name, Map<String, String> fields, Path configFile) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no Bruin platform");
    }

    /**
     * Creates a Connection that takes all its settings from a {@code uri} that the user will put into its Secret. The
     * result is empty if this type does not support that.
     */
    default Optional<ImportedConnection> createPlaceholder(String name) {
        return Optional.empty();
    }
}
