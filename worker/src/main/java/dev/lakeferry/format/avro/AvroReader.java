package dev.lakeferry.format.avro;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.ColumnNames;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.MemoryManager;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.IOUtils;

/**
 * Reads an Avro container file. Each record field is a column. A top-level type other than a record becomes the column
 * {@code value}.
 */
public final class AvroReader implements BatchReader {
    public enum Doubles {
        AS_FLOATS,
        AS_STRINGS
    }

    private final SourceProperties sourceProperties;
    private final InputStream bytes;
    private final AvroBlockReader blocks;
    private final BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private final RecordAssembler records;
    private final Schema schema;
    private final FieldDecoder.Decoder[] decoders;

    /** The schemas of the fields to skip before each requested column, and after the last. */
    private final List<List<org.apache.avro.Schema>> skippedSchemas = new ArrayList<>(List.of(new ArrayList<>()));

    private long remainingBlockRecords;

    /** Reads the header. */
    public static AvroReader open(
            SourceProperties sourceProperties,
            InputStream rawInput,
            Doubles doubles,
            ReadOptions readOptions,
            ReadRange readRange,
            MemoryManager memoryManager) {
        return InputDecoder.openReader(sourceProperties.file(), "Avro", rawInput, readRange, bytes -> {
            AvroBlockReader blocks = new AvroBlockReader(
                    new BufferedInputStream(bytes), readRange.end(), readOptions.allocationGate(), memoryManager);
            ResumePosition start = readRange.start();
            if (start != null) {
                blocks.skipTo(start.offset());
            }
            return new AvroReader(
                    sourceProperties, bytes, blocks, start == null ? 1 : start.line(), doubles, readOptions);
        });
    }

    /** Reads the remaining blocks of {@code blocks}. Closing the reader closes {@code bytes}. */
    AvroReader(
            SourceProperties sourceProperties,
            InputStream bytes,
            AvroBlockReader blocks,
            long firstRecordNumber,
            Doubles doubles,
            ReadOptions readOptions) {
        this.sourceProperties = sourceProperties;
        this.bytes = bytes;
        this.blocks = blocks;
        records = new RecordAssembler(readOptions.allocationGate());
        records.resumeAfter(firstRecordNumber - 1);
        var root = blocks.getHeader().schema();
        var fields = root.getType() == org.apache.avro.Schema.Type.RECORD
                ? root.getFields()
                : List.of(new org.apache.avro.Schema.Field("value", root));
        List<String> names = ColumnNames.makeUnique(
                fields.stream().map(AvroNames::getOriginalName).toList());
        AvroDecoderFactory decoderFactory = new AvroDecoderFactory(in, records, doubles);
        List<Column> columns = new ArrayList<>();
        List<FieldDecoder.Decoder> requestedDecoders = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            if (readOptions.columnFilter().test(names.get(i))) {
                FieldDecoder field = decoderFactory.createField(fields.get(i).schema(), 0);
                columns.add(field.toColumn(names.get(i)));
                requestedDecoders.add(field.decoder());
                skippedSchemas.add(new ArrayList<>());
            } else {
                skippedSchemas.getLast().add(fields.get(i).schema());
            }
        }
        schema = new Schema(List.copyOf(columns));
        decoders = requestedDecoders.toArray(FieldDecoder.Decoder[]::new);
    }

    private final class Cursor implements RecordAssembler.Cursor {
        @Override
        public boolean nextRecord() throws IOException {
            while (remainingBlockRecords == 0) {
                if (!in.isEnd()) {
                    throw new IOException("a block has more bytes than records");
                }
                Optional<AvroBlockReader.Block> block = blocks.readNextBlock();
                if (block.isEmpty()) {
                    return false;
                }
                remainingBlockRecords = block.get().recordCount();
                DecoderFactory.get().binaryDecoder(block.get().bytes(), in);
            }
            remainingBlockRecords--;
            return true;
        }

        @Override
        public void skipBefore(int column) throws IOException {
            var schemasToSkip = skippedSchemas.get(column);
            for (int i = 0; i < schemasToSkip.size(); i++) {
                try {
                    GenericDatumReader.skip(schemasToSkip.get(i), in);
                } catch (RuntimeException e) {
                    throw new IOException(e);
                }
            }
        }
    }

    @Override
    public boolean read(Batch batch) {
        try {
            return records.fillBatchInBulk(batch, decoders, new Cursor());
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(sourceProperties.file(), "Avro", e);
        }
    }

    @Override
    public Schema getSchema() {
        return schema;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return sourceProperties;
    }

    @Override
    public ResumePosition getResumePosition() {
        return new ResumePosition(blocks.getNextOffset(), records.count() + 1);
    }

    @Override
    public List<String> getWarnings() {
        return blocks.hasIncompleteBlock()
                ? List.of(sourceProperties.file()
                        + ": the last block is deferred to a later run, because it is incomplete")
                : List.of();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(bytes);
    }
}
