package dev.lakeferry.connector.delta.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.spi.destination.CommitConflictException;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.utils.CloseableIterator;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Kernel's default engine on {@link ObjectStoreFileIo}, with its exceptions turned into failures. */
final class KernelEngine extends DefaultEngine {
    private final TableLocation location;
    private final ObjectStoreFileIo fileIo;

    KernelEngine(TableLocation location, ObjectStoreFileIo fileIo) {
        super(fileIo);
        this.location = location;
        this.fileIo = fileIo;
    }

    TableLocation getLocation() {
        return location;
    }

    /** Kernel ends a checkpoint with a valid footer even if it could read only half of the log, and the rest would be lost. */
    @Override
    public ParquetHandler getParquetHandler() {
        return new DefaultParquetHandler(fileIo) {
            @Override
            public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> rows)
                    throws IOException {
                fileIo.createIfComplete(path, _ -> super.writeParquetFileAtomically(path, rows));
            }
        };
    }

    @Override
    public List<MetricsReporter> getMetricsReporters() {
        return List.of();
    }

    <T> T callKernel(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw translateError(e);
        }
    }

    /** Returns whether {@code cause} reports an unsupported or damaged table, which a retry cannot fix. */
    private static boolean isTableError(Throwable cause) {
        return cause instanceof KernelException
                || cause instanceof UnsupportedTypeException
                || cause instanceof FileNotFoundException
                || cause instanceof JsonProcessingException;
    }

    private RuntimeException translateError(Exception e) {
        for (Throwable cause : ExceptionUtils.getThrowableList(e)) {
            if (cause instanceof Failure || cause instanceof CommitConflictException) {
                return (RuntimeException) cause;
            }
            if (cause instanceof ObjectChangedException) {
                return new CommitConflictException(
                        "the log of " + location.getName() + " changed while it was being read");
            }
        }
        if (ExceptionUtils.getThrowableList(e).stream().noneMatch(KernelEngine::isTableError)) {
            return new Failure.Internal(
                    "Delta Kernel failed unexpectedly on %s: %s. If retries fail too, the log may be corrupt"
                            .formatted(location.getName(), e),
                    e);
        }
        String message = ExceptionUtils.getRootCause(e) instanceof FileNotFoundException missing
                ? String.valueOf(missing.getMessage())
                : requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
        return location.createFailure(
                ErrorCode.DELTA_TABLE_UNREADABLE,
                "cannot be used: "
                        + StringUtils.abbreviate(message.replace(ObjectStoreFileIo.ROOT, location.getName()), 600),
                e);
    }
}
