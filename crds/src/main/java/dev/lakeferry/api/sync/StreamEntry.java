package dev.lakeferry.api.sync;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.path.FileNameTemplate;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = SyncSpec.INCREMENTAL_REPLACE_RULE, message = SyncSpec.INCREMENTAL_REPLACE_MESSAGE)
public record StreamEntry(
        @Required @JsonPropertyDescription("The name of a Stream in the same namespace.") @Size(min = 1, max = 253)
        String name,

        @JsonPropertyDescription("The table's name. Default: the Stream's, with - and . as _.")
        @Size(min = 1, max = 253)
        @Nullable
        String as,

        @JsonPropertyDescription(
                "The table's schema, or its directory in a layout or under basePath. Default: the destination's schema.")
        @Size(min = 1, max = 253)
        @Nullable
        String namespace,

        @JsonPropertyDescription("This Stream's mode. Default: the Sync's.")
        SyncSpec.@Nullable Mode mode,

        @JsonPropertyDescription("Whether this Stream is read incrementally. Default: the Sync's setting.") @Nullable
        Boolean incremental) {

    public String resolveTableName() {
        return as != null ? as : name.replace('-', '_').replace('.', '_');
    }

    void validate(String field, SyncSpec sync, ValidationErrors errors) {
        errors.checkNotEmpty(field + ".name", name);
        errors.checkNotEmpty(field + ".as", as);
        errors.checkNotEmpty(field + ".namespace", namespace);
        if (resolveTableName().toLowerCase(Locale.ROOT).startsWith("_lakeferry_")) {
            errors.add(field + ".as", "names that start with _lakeferry_ are reserved for the ledger");
        }
        if ((resolveTableName() + namespace).contains("\0")) {
            errors.add(field, "a name cannot have a NUL character");
        }
        if (sync.resolveMode(this) == SyncSpec.Mode.REPLACE && Boolean.TRUE.equals(incremental)) {
            errors.add(field, SyncSpec.INCREMENTAL_REPLACE_MESSAGE);
        }
        if (sync.destination().table() == null) {
            errors.checkSyntax(field + ".as", resolveTableName(), FileNameTemplate::validatePathSegment);
            errors.checkSyntax(field + ".namespace", namespace, FileNameTemplate::validatePathSegment);
            if (mode == SyncSpec.Mode.MERGE && sync.destination().files() != null) {
                errors.add(field, SyncSpec.TABLE_REQUIRED_MESSAGE);
            }
        }
    }
}
