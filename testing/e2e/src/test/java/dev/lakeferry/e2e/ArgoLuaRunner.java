package dev.lakeferry.e2e;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.ProjectPaths;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import tools.jackson.databind.JsonNode;

/** Runs the example's Lua as Argo CD does: version 5.1, with the resource as {@code obj}, and without the string library. */
final class ArgoLuaRunner {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private static final String TO_JSON = """
            local function json(value)
              if type(value) ~= "table" then return type(value) == "string" and quote(value) or tostring(value) end
              local parts = {}
              for key, item in pairs(value) do parts[#parts + 1] = (#value > 0 and "" or quote(key) .. ":") .. json(item) end
              return (#value > 0 and "[" or "{") .. table.concat(parts, ",") .. (#value > 0 and "]" or "}")
            end
            """;

    private ArgoLuaRunner() {}

    private static JsonNode readSetting(String key) {
        JsonNode data = parse(ProjectPaths.readFile("examples/argocd/argocd-cm.yaml"));
        return parse(data.get("data").get(key).asString());
    }

    private static JsonNode parse(String yaml) {
        return YAML.unmarshal(yaml, JsonNode.class);
    }

    static String evaluateHealth(HasMetadata resource) {
        return runScript(
                        readSetting("resource.customizations")
                                .get("lakeferry.dev/*")
                                .get("health.lua"),
                        resource)
                .get("status")
                .asString();
    }

    /** Returns {@code sync} after applying {@code action}. Throws if the action is disabled. */
    static Sync applyAction(String action, Sync sync) {
        JsonNode actions = readSetting("resource.customizations.actions.lakeferry.dev_Sync");
        if (runScript(actions.get("discovery.lua"), sync)
                .get(action)
                .get("disabled")
                .asBoolean()) {
            throw new IllegalStateException(action + " is disabled");
        }
        JsonNode script = actions.get("definitions")
                .valueStream()
                .filter(entry -> entry.get("name").asString().equals(action))
                .findAny()
                .orElseThrow()
                .get("action.lua");
        JsonNode changed = runScript(script, sync);
        Sync result = YAML.clone(sync);
        result.setSpec(YAML.convertValue(changed.get("spec"), SyncSpec.class));
        changed.at("/metadata/annotations")
                .properties()
                .forEach(entry -> result.getMetadata()
                        .getAnnotations()
                        .put(entry.getKey(), entry.getValue().asString()));
        return result;
    }

    private static JsonNode runScript(JsonNode script, HasMetadata resource) {
        String program = """
                local gsub, format, byte = string.gsub, string.format, string.byte
                local function quote(text) return '"' .. gsub(text, '[%%c"\\\\]', function(c) return format("\\\\u%%04x", byte(c)) end) .. '"' end
                %s
                string = nil
                getmetatable("").__index = nil
                obj = %s
                print(json((function()
                %s
                end)()))
                """.formatted(TO_JSON, toLua(YAML.convertValue(resource, JsonNode.class)), script.asString());
        return parse(Command.ofTool("lua5.1", "-").withInput(program).runForOutput());
    }

    private static String toLua(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .filter(entry -> !entry.getValue().isEmpty()
                            || entry.getValue().isValueNode()
                            || entry.getValue().isObject())
                    .map(entry -> "[ [====[%s]====] ] = %s".formatted(entry.getKey(), toLua(entry.getValue())))
                    .collect(joining(",", "{", "}"));
        }
        return value.isArray()
                ? value.valueStream().map(ArgoLuaRunner::toLua).collect(joining(",", "{", "}"))
                : value.isString() ? "[====[" + value.asString() + "]====]" : value.isNull() ? "nil" : value.asString();
    }
}
