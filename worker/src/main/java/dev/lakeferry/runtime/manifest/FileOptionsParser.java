package dev.lakeferry.runtime.manifest;

import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.io.StringReader;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds a Stream spec from the {@code --set} options of the command line. */
public final class FileOptionsParser {
    private FileOptionsParser() {}

    /**
     * Parses {@code options} of the form {@code OPTION=VALUE}, where the option is a field path below {@code files}. A
     * quoted string, a list, a boolean or a number is parsed as YAML; any other value is literal text.
     */
    public static StreamSpec parseStreamSpec(String path, List<String> options) {
        ObjectNode resource = JsonNodeFactory.instance.objectNode();
        ObjectNode spec = resource.putObject("spec");
        spec.putObject("connectionRef").put("name", "local");
        ObjectNode files = spec.putObject("files");
        options.forEach(setting -> {
            String option = StringUtils.substringBefore(setting, "=");
            if (option.equals(setting) || !option.matches("[\\w.-]+")) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_ARGUMENT, "--set takes OPTION=VALUE, such as csv.header=Generated");
            }
            String value = StringUtils.substringAfter(setting, "=");
            int dotIndex = option.indexOf('.');
            ObjectNode parent = dotIndex < 0
                    ? files
                    : files.get(option.substring(0, dotIndex)) instanceof ObjectNode existing
                            ? existing
                            : files.putObject(option.substring(0, dotIndex));
            parent.set(option.substring(dotIndex + 1), parseValue(option, value));
        });
        files.put("path", path);
        StreamSpec stream = SpecBinder.bind(resource, StreamSpec.class);
        stream.validate();
        return stream;
    }

    private static JsonNode parseValue(String option, String value) {
        if (!value.matches("\\[.*]|\".*\"|'.*'|true|false|\\d+")) {
            return JsonNodeFactory.instance.stringNode(value);
        }
        try {
            return YamlTrees.readDocuments(new StringReader(value)).getFirst();
        } catch (YAMLException | YamlTrees.InvalidNodeException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ARGUMENT,
                    "the value of %s is not valid YAML, such as [NA, \"-\"]".formatted(option));
        }
    }
}
