package dev.lakeferry.common.error;

/**
 * Identifies the cause of a {@link Failure} independently of its message. The names appear in reports and statuses, so
 * a released name never changes.
 */
public enum ErrorCode {
    // The codes of failures that have no more specific one.
    TRANSIENT_ERROR,
    INVALID_CONFIGURATION,
    INVALID_DATA,
    INTERNAL_ERROR,

    // Configuration and runtime
    /** A command-line argument is invalid, or conflicts with another. */
    INVALID_ARGUMENT,
    /** A manifest is not valid YAML, has an invalid kind, name or Secret entry, or is a duplicate. */
    INVALID_MANIFEST,
    /** A spec field is invalid, or validation found several errors with different codes. */
    INVALID_SPEC,
    /** The schedule is not a valid cron expression, or matches no date. */
    INVALID_SCHEDULE,
    /** A declared column type cannot be parsed. */
    INVALID_COLUMN_TYPE,
    /** A storage path, glob, regular expression or file name layout is invalid. */
    INVALID_PATH_PATTERN,
    /** A required resource is not among the manifests. */
    RESOURCE_NOT_FOUND,
    /** A Sync depends on itself, directly or through other Syncs. */
    DEPENDENCY_CYCLE,
    /** A Stream or a Sync refers to a Connection of an incompatible type. */
    CONNECTION_TYPE_MISMATCH,
    /** A Connection or its Secret is missing a required setting or credential. */
    INCOMPLETE_CONNECTION,
    /** The settings, credentials or ServiceAccounts of Connections contradict each other. */
    CONFLICTING_CONNECTION_SETTINGS,
    /** A connection URI is malformed, or has an unsupported scheme or parameter. */
    INVALID_CONNECTION_URI,
    /** A key, token, service principal or connection string has an invalid format. */
    MALFORMED_CREDENTIAL,
    /** An endpoint, authority host or storage account name is malformed. */
    INVALID_ENDPOINT,
    /** A token would be sent without TLS, or to a host that is not allowed. */
    INSECURE_ENDPOINT,
    /** Unity Catalog locates a table outside the destination's Connection. */
    CATALOG_LOCATION_MISMATCH,
    /** A local file or directory is missing, or cannot be read or written. */
    LOCAL_PATH_NOT_ACCESSIBLE,
    /** A Bruin asset or its configuration is incomplete or unsupported. */
    ASSET_NOT_IMPORTABLE,
    /** A Sync and its Streams exceed the size limit of 1 MB. */
    PLAN_TOO_LARGE,
    /** The operator's settings, the worker's version or a native library does not match the installation. */
    INVALID_INSTALLATION,
    /** The worker's Java heap is exhausted. */
    WORKER_OUT_OF_MEMORY,
    /** A thread of the run was interrupted. */
    RUN_INTERRUPTED,

    // Files
    /** The first row of a CSV file may be either the header, or a title or a comment. */
    CSV_AMBIGUOUS_HEADER,
    /** The first row of a CSV file looks like data, and {@code files.csv.header} is unset. */
    CSV_HEADER_LOOKS_LIKE_DATA,
    /** Several delimiters fit a CSV file equally well. */
    CSV_AMBIGUOUS_DELIMITER,
    /** A CSV file ends within the lines that are skipped before the header. */
    CSV_NO_ROWS_AFTER_SKIP,
    /** The reader rejected a record, for example for its syntax or its field count. */
    MALFORMED_RECORD,
    /** Text is not valid in the character set that is used to read it. */
    INVALID_TEXT_ENCODING,
    /** The input exceeds a limit, such as record size, column count, nesting depth or the memory for one block. */
    FORMAT_LIMIT_EXCEEDED,
    /** A file is encrypted, is a Parquet summary file, or has an unsupported codec or schema. */
    FILE_FEATURE_UNSUPPORTED,
    /** A source file changed while it was being read. */
    FILE_CHANGED_DURING_READ,
    /** The bytes of a file are not valid in its format or compression. */
    CORRUPT_FILE,
    /** The format of a file cannot be inferred from its name. */
    FILE_FORMAT_UNKNOWN,
    /** A selected file belongs to a Delta table. */
    SOURCE_INSIDE_DELTA_TABLE,

    // Values
    /** A text such as {@code 007}, {@code +49} or {@code 12E3} is in a column whose numeric type was inferred. */
    NUMBER_LOOKS_LIKE_CODE,
    /** A key or partition value would not print back as its text in the column's inferred type. */
    KEY_NOT_CANONICAL,
    /** The file does not determine whether a number's separator is the decimal mark. */
    AMBIGUOUS_NUMBER,
    /** The file does not determine whether a binary value is base64 or hexadecimal. */
    AMBIGUOUS_BINARY,
    /** A time has digits finer than a microsecond, and {@code truncateTimestamps} is not set. */
    FINER_THAN_MICROSECONDS,
    /** A clock change in {@code files.timeZone} skips or repeats a local time. */
    AMBIGUOUS_LOCAL_TIME,
    /** A value is not valid for the type of its column. */
    VALUE_TYPE_MISMATCH,
    /** A value is outside the range of its column's type. */
    VALUE_OUT_OF_RANGE,
    /** The column's type would drop digits, the time of day or the offset of a value. */
    LOSSY_CONVERSION,
    /** A key column or a NOT NULL column has no value. */
    NULL_NOT_ALLOWED,
    /** A value violates a restriction of the destination column, such as its length or range. */
    COLUMN_CONSTRAINT_VIOLATED,

    // Columns
    /** The destination rejected the change of a column type that a new value needs. */
    COLUMN_NOT_CONVERTIBLE,
    /** Schema inference found no type that accepts a column's values. */
    TYPE_INFERENCE_FAILED,
    /** The source has a new column, and {@code onSchemaChange} is {@code Freeze}. */
    SCHEMA_FROZEN,
    /** Two source columns, or a source column and a metadata column, map to one name. */
    COLUMN_NAME_CONFLICT,
    /** The columns of a file without a header cannot be mapped by position. */
    COLUMN_COUNT_MISMATCH,
    /** A file has none of the columns that the Stream loads. */
    NO_COLUMNS_SELECTED,
    /** A metadata column, such as {@code _corrupt_record}, does not have its required type. */
    METADATA_COLUMN_TYPE_MISMATCH,
    /** The mode is {@code Merge}, and there is no primary key. */
    PRIMARY_KEY_MISSING,
    /** A column that a field such as {@code primaryKey} or {@code latestBy} names is not loaded. */
    KEY_COLUMN_NOT_FOUND,
    /** A name in a field such as {@code primaryKey} matches two source columns. */
    KEY_COLUMN_AMBIGUOUS,
    /** The {@code latestBy} column was inferred as text, which does not sort numerically. */
    LATEST_BY_TYPE_UNDECLARED,
    /** A value would not read back unchanged from a column whose stored type differs from the declared type. */
    DECLARED_TYPE_MISMATCH,
    /** A date can have its day or its month first. */
    AMBIGUOUS_DATE,
    /** A timestamp has no offset, unlike the earlier values of its column. */
    TIME_ZONE_UNKNOWN,
    /** A field of the manifest names a column that the source does not have. */
    COLUMN_NOT_FOUND,
    /** The destination reserves the name of a column. */
    RESERVED_COLUMN_NAME,
    /** A row cannot be flattened into CSV columns. */
    FLATTENING_FAILED,

    // Sources and progress
    /** A Stream with progress reads another source, which cannot be proved to be the same data. */
    SOURCE_CHANGED,
    /** The source table is the destination table. */
    SOURCE_IS_DESTINATION,
    /** The directory of a files table was renamed without its commit records. */
    OUTPUT_RENAMED,
    /** A Replace or a full refresh would delete rows that were loaded from a source that the Sync does not read. */
    SHARED_TABLE,
    /** Streams that share a table load different columns of one source, or differ in mode or key in a refresh. */
    CONFLICTING_STREAMS,
    /** A full refresh would delete the rows of files that {@code files.minAge} defers. */
    FILES_TOO_RECENT,
    /** Every record of a file, or of the first read of a table, is a bad record. */
    ALL_RECORDS_REJECTED,
    /** A file with no rows would replace the rows of its earlier version. */
    EMPTY_CORRECTION,
    /** A source with no rows would replace the rows of the table. */
    EMPTY_REPLACEMENT,
    /** A file has changed since its rows were loaded. */
    LOADED_FILE_CHANGED,
    /** {@code ReplaceRows} requires the text column {@code _source_file}, which the table lacks. */
    SOURCE_FILE_COLUMN_MISSING,
    /** No row has the name of a changed file in {@code _source_file}. */
    REPLACED_ROWS_NOT_FOUND,
    /** Every commit attempt conflicted with a concurrent change. */
    COMMIT_CONFLICT,
    /** A later run of the same Sync has committed. */
    RUN_SUPERSEDED,
    /** A file has no column in common with the table. */
    UNRELATED_FILE,
    /** A commit record or other stored progress is corrupt or missing. */
    STATE_CORRUPT,
    /** A newer release wrote the stored progress. */
    STATE_VERSION_UNSUPPORTED,

    // Databases
    /** Rows have appeared below the cursor value that an earlier run reached. */
    ROWS_BELOW_CURSOR,
    /** The values of the cursor column have started again, for other rows. */
    CURSOR_RESTARTED,
    /** The stored cursor value cannot be converted to the new type of its column. */
    CURSOR_TYPE_CHANGED,
    /** The cursor's start value has moved back over rows that may be loaded. */
    CURSOR_START_CHANGED,
    /** New rows have NULL in the cursor column. */
    CURSOR_IS_NULL,
    /** Among rows with one cursor value, new rows cannot be distinguished from loaded ones. */
    AMBIGUOUS_CURSOR_TIES,
    /** The collation of a merge key ignores more than letter case. */
    KEY_COLLATION_UNSUPPORTED,
    /** The role may not select a column that the Stream needs. */
    COLUMN_PRIVILEGE_MISSING,
    /** The database or its connection pooler rejected the user name or password. */
    DATABASE_AUTHENTICATION_FAILED,
    /** The source database canceled a query, as for a recovery conflict on a standby. */
    SOURCE_QUERY_CANCELED,
    /** DuckDB has reached its memory limit. */
    DATABASE_OUT_OF_MEMORY,
    /** A deferred constraint or trigger of the destination table rejected the commit. */
    DEFERRED_CONSTRAINT_VIOLATED,
    /** The existing files of a table have another format or layout than the destination specifies. */
    OUTPUT_FORMAT_CHANGED,
    /** A files destination is inside the directory of a Delta table. */
    OUTPUT_INSIDE_DELTA_TABLE,
    /** The cursor column has an unsupported type, or the start value or lookback does not match that type. */
    INVALID_CURSOR,
    /** The table was loaded with another cursor column, or with none. */
    CURSOR_COLUMN_CHANGED,
    /** An open source transaction may still commit rows below the cursor. */
    OPEN_TRANSACTION_TIMEOUT,
    /** A Delta table, or a destination table that Lakeferry may not create, does not exist. */
    TABLE_NOT_FOUND,
    /** The database rejected a statement, as for a syntax error, an unknown name or a missing privilege. */
    STATEMENT_REJECTED,
    /** The destination table rejected rows, usually for a constraint. */
    ROWS_REJECTED,
    /** Deleting the table's rows would change another table, or a trigger or rule prevents it. */
    UNSAFE_DELETE,
    /** Another process has the DuckDB file open. */
    DATABASE_LOCKED,

    // Delta Lake
    /** The partition columns differ from the table's, are unsupported, or produce too many partitions. */
    INVALID_PARTITIONING,
    /** A new table's directory contains other files, or is inside another table. */
    DELTA_LOCATION_CONFLICT,
    /** The table uses a feature that the operation does not support, or lacks one that a column needs. */
    DELTA_FEATURE_UNSUPPORTED,
    /** The table's log or one of its data files is missing, corrupt or unsupported. */
    DELTA_TABLE_UNREADABLE,
    /** The Unity Catalog table is not an external Delta table. */
    CATALOG_TABLE_UNSUPPORTED,
    /** Unity Catalog rejected a request, or its response is not JSON. */
    CATALOG_REQUEST_FAILED,

    // Storage
    /** The container is being deleted, and its name cannot be used until that is complete. */
    CONTAINER_BEING_DELETED,
    /** An immutability policy or a legal hold prevents a change to a blob. */
    BLOB_IMMUTABLE,
    /** Another client holds a lease on a blob. */
    BLOB_LEASED,
    /** The storage service does not accept a header, a parameter or an operation of the request. */
    STORAGE_REQUEST_UNSUPPORTED,
    /** A data file that a commit has replaced could not be deleted, so readers still see its rows. */
    REPLACED_FILE_NOT_DELETED,
    /** The temporary directory does not exist or is not writable. */
    TEMP_DIRECTORY_NOT_WRITABLE,
    /** Reading or writing a temporary file failed, usually because the volume is full. */
    TEMP_DIRECTORY_IO_ERROR,
    /** A container, directory or file does not exist. */
    PATH_NOT_FOUND,
    /** The storage account or the file system denied access. */
    STORAGE_ACCESS_DENIED,
    /** Azure Storage, Microsoft Entra or Unity Catalog is unreachable or failing. */
    SERVICE_UNAVAILABLE,

    // Credentials
    /** A value that is not a Secret contains a credential. */
    MISPLACED_CREDENTIAL,
    /** Microsoft Entra rejected the identity, or no identity is available. */
    ENTRA_AUTHENTICATION_FAILED,
    /** No trusted TLS connection to the server can be established. */
    TLS_VERIFICATION_FAILED,
    /** A Secret's {@code ca.crt} or the CA bundle is unreadable, or does not consist of PEM certificates. */
    INVALID_CA_CERTIFICATE,
    /** A proxy variable is malformed, or the proxy rejected its credentials. */
    PROXY_MISCONFIGURED,
}
