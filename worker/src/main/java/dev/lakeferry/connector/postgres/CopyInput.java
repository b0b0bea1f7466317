package dev.lakeferry.connector.postgres;

import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.vector.Batch;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * Receives the messages of a {@code COPY TO STDOUT} into the buffer of a batch.
 *
 * <p>For each row, {@link CopyOut} takes a lock and allocates an array, whose size is not known in advance. This class therefore
 * takes data messages directly from the driver's stream, and leaves all other messages to the driver.
 */
final class CopyInput {
    static final int END = -1;

    private static final char DATA_MESSAGE = 'd';
    private static final int MAX_SPARE_BYTES = 64 << 10;

    private final CopyOut copy;
    private final PGStream stream;
    private final AllocationGate allocationGate;
    private boolean hasEnded;

    /** Executes {@code statement}. */
    CopyInput(Connection connection, String statement, AllocationGate allocationGate) throws SQLException {
        this.stream = getStream(connection);
        this.copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(statement);
        this.allocationGate = allocationGate;
    }

    static PGStream getStream(Connection connection) throws SQLException {
        try {
            return (PGStream)
                    FieldUtils.readField(connection.unwrap(BaseConnection.class).getQueryExecutor(), "pgStream", true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("The driver's field pgStream is not accessible", e);
        }
    }

    /**
     * Stores the next message at {@code offset} in the buffer of {@code batch}, and returns its length. The result is {@link #END}
     * once the server has reported success.
     */
    int readMessage(Batch batch, int offset) throws SQLException {
        if (hasEnded) {
            return END;
        }
        try {
            if (stream.peekChar() != DATA_MESSAGE) {
                return readThroughDriver(batch, offset);
            }
            stream.receiveChar();
            int length = stream.receiveInteger4() - Integer.BYTES;
            stream.receive(reserveBuffer(batch, offset + length), offset, length);
            return length;
        } catch (IOException e) {
            throw new PSQLException(
                    "Database connection failed when reading from copy", PSQLState.CONNECTION_FAILURE, e);
        }
    }

    /** After a notice, the driver continues to the next data message. */
    private int readThroughDriver(Batch batch, int offset) throws SQLException {
        byte[] message = copy.readFromCopy();
        hasEnded = !copy.isActive();
        if (message == null) {
            return END;
        }
        System.arraycopy(message, 0, reserveBuffer(batch, offset + message.length), offset, message.length);
        return message.length;
    }

    private byte[] reserveBuffer(Batch batch, int size) {
        if (batch.getBuffer().length < size) {
            allocationGate.awaitMemory(size);
            batch.setBuffer(Arrays.copyOf(batch.getBuffer(), size + Math.min(size, MAX_SPARE_BYTES)));
        }
        return batch.getBuffer();
    }
}
