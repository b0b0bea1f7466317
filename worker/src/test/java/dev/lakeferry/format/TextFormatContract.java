package dev.lakeferry.format;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.FilesDestinationSpec.Compression;
import java.util.List;

/** The contract of a text format, whose only checksum and trailer come from compressing the file as a whole. */
public abstract class TextFormatContract extends FormatContract {
    protected TextFormatContract(FileFormat format) {
        super(format);
    }

    @Override
    protected List<Compression> listCompressions() {
        return List.of(Compression.NONE, Compression.GZIP, Compression.ZSTD);
    }

    @Override
    protected List<Compression> listChecksummedCompressions() {
        return List.of(Compression.GZIP, Compression.ZSTD);
    }

    @Override
    protected boolean hasTrailer(Compression compression) {
        return compression != Compression.NONE;
    }
}
