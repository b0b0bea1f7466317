package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.RuncContainer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a container's command, arguments and environment into a command for this machine. */
final class ContainerCommand {
    /** {@code $(NAME)}, or {@code $$} for a plain dollar sign. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");

    private ContainerCommand() {}

    static Command of(PodFields fields, PathMapping paths) {
        Container container = fields.getContainer();
        Map<String, String> environment = resolveEnvironment(fields);
        String[] commandLine =
                resolveCommandLine(fields).stream().map(paths::rewrite).toArray(String[]::new);
        // The JVM would otherwise size its heap by the whole machine, as there is no cgroup to read.
        findMemoryLimit(container)
                .ifPresent(bytes -> environment.merge(
                        "JAVA_TOOL_OPTIONS",
                        "-XX:MaxRAM=" + bytes,
                        (existingOptions, limit) -> limit + " " + existingOptions));

        Command command = Command.of(commandLine).withCleanEnvironment();
        environment.forEach((name, value) -> command.withEnvironment(name, paths.rewrite(value)));
        return command;
    }

    /** Creates a container with the Pod's memory limit, environment and mounts. The caller closes it. */
    static RuncContainer createRuncContainer(PodFields fields, PathMapping paths) {
        Container container = fields.getContainer();
        Map<String, String> environment = resolveEnvironment(fields);
        var runcContainer = new RuncContainer(findMemoryLimit(container)
                .orElseThrow(() -> CannotStartException.unsupported("runc without a memory limit")));
        environment.forEach(runcContainer::withEnvironment);
        List<String> writablePaths = Stream.concat(
                        Stream.of(container.getTerminationMessagePath()),
                        container.getVolumeMounts().stream()
                                .filter(mount -> !Boolean.TRUE.equals(mount.getReadOnly()))
                                .map(VolumeMount::getMountPath))
                .toList();
        paths.getMounts().forEach((containerPath, hostPath) -> {
            if (writablePaths.contains(containerPath.toString())) {
                runcContainer.mountWritable(containerPath.toString(), hostPath);
            } else {
                runcContainer.mountReadOnly(containerPath.toString(), hostPath);
            }
        });
        return runcContainer;
    }

    /** Returns the container's command and arguments, with its environment variables expanded. */
    static List<String> resolveCommandLine(PodFields fields) {
        Map<String, String> environment = resolveEnvironment(fields);
        return Stream.concat(fields.getContainer().getCommand().stream(), fields.getContainer().getArgs().stream())
                .map(word -> expandVariables(word, environment))
                .toList();
    }

    private static Map<String, String> resolveEnvironment(PodFields fields) {
        rejectUnsupported(fields.pod().getSpec());
        Map<String, String> environment = new LinkedHashMap<>();
        for (EnvVar variable : fields.getContainer().getEnv()) {
            environment.put(variable.getName(), resolveVariable(variable, fields, environment));
        }
        return environment;
    }

    private static void rejectUnsupported(PodSpec spec) {
        if (spec.getContainers().size() > 1 || !spec.getInitContainers().isEmpty()) {
            throw CannotStartException.unsupported("more than one container");
        }
        Container container = spec.getContainers().getFirst();
        if (container.getCommand().isEmpty()) {
            throw CannotStartException.unsupported("an image's entry point: set command");
        }
        if (!container.getEnvFrom().isEmpty()) {
            throw CannotStartException.unsupported("envFrom");
        }
    }

    private static String resolveVariable(EnvVar variable, PodFields fields, Map<String, String> definedVariables) {
        if (variable.getValueFrom() == null) {
            return expandVariables(Objects.requireNonNullElse(variable.getValue(), ""), definedVariables);
        }
        if (variable.getValueFrom().getFieldRef() == null) {
            throw CannotStartException.unsupported("the source of the variable " + variable.getName());
        }
        return fields.resolveField(variable.getValueFrom().getFieldRef().getFieldPath());
    }

    private static String expandVariables(String text, Map<String, String> environment) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(
                        reference.group(1) == null
                                ? "$"
                                : environment.getOrDefault(reference.group(1), reference.group())));
    }

    private static Optional<Long> findMemoryLimit(Container container) {
        return Optional.ofNullable(container.getResources())
                .map(resources -> resources.getLimits().get("memory"))
                .map(limit -> Quantity.getAmountInBytes(limit).longValue());
    }
}
