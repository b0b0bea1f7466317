package dev.lakeferry.runtime.manifest;

import dev.lakeferry.common.auth.Redactor;
import java.io.Reader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts YAML documents to JSON trees, with aliases and merge keys resolved. Jackson's own parser reports a field that
 * overrides a merged one as a duplicate. Credentials in any scalar are registered with the current {@link Redactor}.
 */
final class YamlTrees {
    /** A document that is valid YAML but has no JSON equivalent. The message quotes no input. */
    static final class InvalidNodeException extends RuntimeException {
        private final int line;

        private InvalidNodeException(Node node, String problem) {
            super(problem);
            this.line = node.getStartMark().getLine() + 1;
        }

        int getLine() {
            return line;
        }
    }

    /** Parses typed scalars by the rules of YAML 1.1, in which {@code yes} is a boolean and {@code 010} is octal. */
    private static final class ScalarConstructor extends SafeConstructor {
        ScalarConstructor() {
            super(new LoaderOptions());
        }

        /** Returns null if {@code scalar} does not have the syntax that its tag requires. */
        @Nullable
        Object construct(ScalarNode scalar) {
            try {
                return constructObject(scalar);
            } catch (NumberFormatException | YAMLException e) {
                return null;
            }
        }
    }

    private static final Set<Tag> TYPED_SCALARS = Set.of(Tag.INT, Tag.FLOAT, Tag.BOOL);
    private static final int MAX_DEPTH = 200;

    /** Nested aliases can expand exponentially. */
    private static final int MAX_NODES_PER_DOCUMENT = 1_000_000;

    private final Redactor redactor = Redactor.getCurrent();

    private int nodeCount;

    private YamlTrees() {}

    /** @throws YAMLException if the text is not YAML; its message quotes the text */
    static List<JsonNode> readDocuments(Reader text) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(MAX_DEPTH);
        // No Java object is constructed from a tag.
        options.setTagInspector(_ -> true);
        List<JsonNode> documents = new ArrayList<>();
        // The Yaml facade creates a constructor, whose logger makes the JDK open every jar to find a logger provider.
        Composer composer = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
        while (composer.checkNode()) {
            documents.add(new YamlTrees().convertNode(composer.getNode(), 0));
        }
        return documents;
    }

    private JsonNode convertNode(Node node, int depth) {
        if (depth > MAX_DEPTH || ++nodeCount > MAX_NODES_PER_DOCUMENT) {
            throw new InvalidNodeException(node, "an alias is recursive or expands to too many values");
        }
        if (node instanceof MappingNode mapping) {
            return convertMapping(mapping, depth);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            sequence.getValue().forEach(element -> array.add(convertNode(element, depth + 1)));
            return array;
        }
        return convertScalar((ScalarNode) node);
    }

    /** The mapping's own fields override merged ones, and an earlier merged mapping overrides a later one. */
    private ObjectNode convertMapping(MappingNode mapping, int depth) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        List<Node> mergeSources = new ArrayList<>();
        for (NodeTuple field : mapping.getValue()) {
            if (!(field.getKeyNode() instanceof ScalarNode key)) {
                throw new InvalidNodeException(field.getKeyNode(), "not valid YAML: a field name must be a string");
            }
            Node value = field.getValueNode();
            redactor.registerCredentialsIn(key.getValue());
            if (key.getTag().equals(Tag.MERGE)) {
                mergeSources.addAll(value instanceof SequenceNode sequence ? sequence.getValue() : List.of(value));
            } else if (object.replace(key.getValue(), convertNode(value, depth + 1)) != null) {
                throw new InvalidNodeException(key, "a field is given twice");
            }
        }
        for (Node source : mergeSources) {
            if (!(convertNode(source, depth + 1) instanceof ObjectNode merged)) {
                throw new InvalidNodeException(source, "the value of '<<' must be a mapping or a list of mappings");
            }
            merged.properties().forEach(field -> object.putIfAbsent(field.getKey(), field.getValue()));
        }
        return object;
    }

    private JsonNode convertScalar(ScalarNode scalar) {
        if (scalar.getTag().equals(Tag.NULL)) {
            return JsonNodeFactory.instance.nullNode();
        }
        // Like Kubernetes, read 1:30 as a string instead of a base-60 number.
        if (!TYPED_SCALARS.contains(scalar.getTag()) || scalar.getValue().contains(":")) {
            redactor.registerCredentialsIn(scalar.getValue());
            return JsonNodeFactory.instance.stringNode(scalar.getValue());
        }
        return switch (new ScalarConstructor().construct(scalar)) {
            case Boolean value -> JsonNodeFactory.instance.booleanNode(value);
            case Integer value -> JsonNodeFactory.instance.numberNode(value);
            case Long value -> JsonNodeFactory.instance.numberNode(value);
            case BigInteger value -> JsonNodeFactory.instance.numberNode(value);
            case Double value when Double.isFinite(value) -> JsonNodeFactory.instance.numberNode(value);
            case null, default ->
                throw new InvalidNodeException(scalar, "not valid YAML: a number is malformed; put quotes around text");
        };
    }
}
