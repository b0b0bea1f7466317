package dev.lakeferry.io;

import dev.lakeferry.common.error.ErrorCode;

/** Limits for all file formats.  */
public final class FormatLimits {
    public static final int MAX_RECORD_BYTES = 64 << 20;
    public static final String RECORD_TOO_LONG = "the record is longer than 64 MiB, which is the limit";
    public static final String TOO_DEEP = "is nested deeper than 200, which is the limit";

    /** A reader ends a batch once it has this many bytes. */
    public static final int TARGET_BATCH_BYTES = 256 << 10;

    private FormatLimits() {}

    public static FormatException createMemoryLimitError(String subject, long limit) {
        return new FormatException(
                ErrorCode.FORMAT_LIMIT_EXCEEDED,
                "%s more than %d MiB, which is this worker's limit. Raise spec.pod.resources.limits.memory, or -Xmx in JAVA_OPTS"
                        .formatted(subject, limit >> 20));
    }
}
