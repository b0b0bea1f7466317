package dev.lakeferry.connector.file.destination;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.FileEncoderFactory;
import dev.lakeferry.format.FormatRegistry;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.spi.destination.WritePlan;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The file format, compression and envelope of output files. */
public record OutputFormat(FileFormat format, FileEncoderFactory encoders, Envelope envelope, InstantSource clock) {
    public enum Envelope {
        NONE,
        /** Airbyte's metadata, and the row in one column. */
        NESTED,
        /** Airbyte's metadata, followed by the row's columns. */
        FLAT
    }

    public static OutputFormat fromSpec(FilesDestinationSpec files, WorkerContext workerContext) {
        FileFormat format = files.resolveFormat().toFileFormat();
        Envelope envelope = files.envelope() == null
                ? Envelope.NONE
                : files.flattening() == FilesDestinationSpec.Flattening.ROOT_LEVEL ? Envelope.FLAT : Envelope.NESTED;
        return new OutputFormat(
                format,
                FormatRegistry.getFactory(format).createEncoderFactory(files, workerContext),
                envelope,
                workerContext.clock());
    }

    public String getFileExtension() {
        return encoders.getFileExtension();
    }

    /** Returns the settings that a reader must know to interpret a file, by their names in the spec. */
    Map<String, String> getSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("format", format.getSpecName());
        settings.put("envelope", envelope == Envelope.NONE ? "none" : "Airbyte");
        if (envelope != Envelope.NONE) {
            settings.put("flattening", envelope == Envelope.FLAT ? "RootLevel" : "None");
        }
        settings.putAll(encoders.getSettings());
        return settings;
    }

    Column toStorageColumn(Column column) {
        return encoders.toStorageColumn(column);
    }

    /**
     * Returns the header of the load that follows {@code previous}. A table whose files have the format's native
     * {@code UUID} or {@code TIME} keeps those types until a full refresh, so that all its files have one schema.
     */
    CommitHeader createHeader(CommitHeader previous, WritePlan writePlan, StoredState state) {
        CommitHeader next =
                previous.createNext(writePlan, state, clock.instant()).withOutputSettings(getSettings());
        if (!encoders.hasStringEncoding(DataType.Scalar.UUID) || next.uuidAndTimeAsStrings()) {
            return next;
        }
        boolean hasNativeTypes = previous.columns().stream()
                .map(column -> DataType.parseStored(requireNonNull(column.type())))
                .anyMatch(type -> envelope != Envelope.NONE || encoders.hasStringEncoding(type));
        boolean isFullRefresh = writePlan.isReplace() && previous.served().isRefreshPending(writePlan.run());
        return hasNativeTypes && !isFullRefresh ? next : next.withUuidAndTimeAsStrings();
    }

    FileEncoder<?> createEncoder(Schema schema, CommitHeader header) {
        if (envelope == Envelope.NONE) {
            return encoders.createEncoder(schema, header.uuidAndTimeAsStrings());
        }
        AirbyteEnvelope wrapper = new AirbyteEnvelope(schema, this, header);
        Optional<FileEncoder<?>> flatteningEncoder = envelope == Envelope.FLAT
                ? encoders.createFlatteningEncoder(wrapper.getSchema(), AirbyteEnvelope.METADATA_COLUMN_COUNT)
                : Optional.empty();
        return wrapper.wrapEncoder(flatteningEncoder.orElseGet(
                () -> encoders.createEncoder(wrapper.getSchema(), header.uuidAndTimeAsStrings())));
    }
}
