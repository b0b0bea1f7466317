package dev.lakeferry.format;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;

/**
 * The entry point of a file format. Each format has one implementation, which {@link FormatRegistry} lists.
 *
 * <p>Every run instantiates every factory. An implementation therefore has no state, and loads its readers, encoders
 * and libraries only in the {@code create} methods.
 */
public interface FormatFactory {
    FileFormat getFormat();

    /** Returns the file name extensions that select this format, in lower case and without a dot. */
    List<String> getExtensions();

    /** Creates a decoder with the options in {@code files}, which must have been validated. */
    FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext);

    /**
     * Creates an encoder factory with the options in {@code files}, which must have been validated. A format must
     * override this method if {@link FilesDestinationSpec.Format} has a constant for it.
     */
    default FileEncoderFactory createEncoderFactory(FilesDestinationSpec files, WorkerContext workerContext) {
        throw new UnsupportedOperationException("The format %s is read-only".formatted(getFormat()));
    }
}
