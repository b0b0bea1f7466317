package dev.lakeferry.runtime;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.stream.StreamSpec.UndeclaredColumns;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.Digests;
import dev.lakeferry.common.Json;
import dev.lakeferry.engine.identity.SourcePolicy;
import dev.lakeferry.engine.identity.SourcePolicy.ReplaceScope;
import dev.lakeferry.protocol.RunPlan;
import java.util.List;

/** Derives a {@link SourcePolicy} from a plan. Destinations store its digests, so their inputs must stay as they are. */
final class SourcePolicies {
    private static final int DIGEST_LENGTH = 16;

    private SourcePolicies() {}

    static SourcePolicy createPolicy(RunPlan plan, StreamEntry entry, SyncOwner owner) {
        SyncSpec sync = plan.spec();
        StreamSpec stream = plan.getStream(entry.name());
        return new SourcePolicy(
                owner.namespace(),
                requireNonNullElse(sync.onSourceChange(), SyncSpec.OnSourceChange.FAIL),
                requireNonNullElse(sync.replaceSharedTable(), false) ? ReplaceScope.ALL_ROWS : owner.replaceScope(),
                owner.hasGeneratedName(),
                digestSelection(stream),
                digestProjection(stream),
                plan.findStreamsSharingTable(entry).stream()
                        .map(StreamEntry::name)
                        .filter(name -> !name.equals(entry.name()))
                        .collect(toSet()));
    }

    private static String digestSelection(StreamSpec stream) {
        FilesSpec files = stream.files();
        return files == null
                ? ""
                : Digests.computeHexDigest(
                        Json.write(List.of(
                                requireNonNullElse(files.path(), ""),
                                files.exclude(),
                                requireNonNullElse(files.regex(), ""),
                                requireNonNullElse(files.modifiedAfter(), ""))),
                        DIGEST_LENGTH);
    }

    /**
     * Returns a digest of the column selection and renames. It excludes types, and declarations that neither select nor
     * rename a column.
     */
    static String digestProjection(StreamSpec stream) {
        UndeclaredColumns undeclared = requireNonNullElse(stream.undeclaredColumns(), UndeclaredColumns.INFER);
        List<String> mappings = stream.columns().stream()
                .filter(column ->
                        undeclared != UndeclaredColumns.INFER || !column.name().equals(column.resolveSourceName()))
                .map(column -> column.resolveSourceName() + "\0" + column.name())
                .sorted()
                .toList();
        return Digests.computeHexDigest(Json.write(List.of(undeclared, mappings)), DIGEST_LENGTH);
    }
}
