package dev.lakeferry.api.connection;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "has(self.claimName)", message = "claimName is required in a cluster")
@ValidationRule(value = "!self.path.matches('(^|/)[.][.](/|$)')", message = VolumeSpec.PATH_TRAVERSAL_MESSAGE)
public record VolumeSpec(
        @Required
        @JsonPropertyDescription("The path inside the claim. On the command line, relative to the manifest.")
        @Size(min = 1, max = 1024)
        String path,

        @JsonPropertyDescription(
                "The PersistentVolumeClaim that holds the path. It needs the label lakeferry.dev/allow: \"true\".")
        @Nullable
        String claimName)
        implements StoreSpec {
    static final String PATH_TRAVERSAL_MESSAGE = "path must stay inside the claim, so it cannot contain '..'";

    @Override
    public ResolvedConnection resolve(Credentials credentials) {
        return new ResolvedConnection.Volume(this);
    }

    @Override
    public void validate(String field, ValidationErrors errors) {
        errors.checkNotEmpty(field + ".path", path);
        errors.checkNotEmpty(field + ".claimName", claimName);
        if (path.indexOf('\0') >= 0) {
            errors.add(field + ".path", "cannot contain a NUL character");
        }
        if (claimName != null && List.of(path.split("/")).contains("..")) {
            errors.add(field, PATH_TRAVERSAL_MESSAGE);
        }
    }
}
