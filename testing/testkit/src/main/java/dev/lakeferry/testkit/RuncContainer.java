package dev.lakeferry.testkit;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A {@code runc} container that runs one command of {@code target/dist} as the image's user, with a read-only root,
 * no capabilities, no swap and an enforced memory limit. It shares the host's network, and the host's programs and
 * libraries replace the base image. runc creates a cgroup for the container, and removes it on exit or on close.
 */
public final class RuncContainer implements AutoCloseable {
    /** The path of the distribution in the image. */
    public static final String DISTRIBUTION_PATH = "/opt/lakeferry";

    public static final String LAUNCHER_PATH = DISTRIBUTION_PATH + "/bin/lakeferry";

    /** The memory limit of a worker pod with the chart's default values. */
    public static final long WORKER_MEMORY_BYTES = 512L << 20;

    /** The exit status of a process that the kernel has killed. */
    public static final int KILLED_EXIT_STATUS = 137;

    private static final List<String> HOST_PATHS = List.of("/bin", "/lib", "/lib64", "/usr", "/etc/hosts");

    private record Mount(String destination, String type, String source, List<String> options) {}

    private final ResourceCloser closer = new ResourceCloser();
    private final TestDirectory bundle = closer.add(TestDirectory.create("runc"));
    private final String id = String.valueOf(bundle.path().getFileName());
    private final MatchResult imageUser = Pattern.compile("(?m)^USER (\\d+):(\\d+)$")
            .matcher(ProjectPaths.readFile("Dockerfile"))
            .results()
            .findFirst()
            .orElseThrow();
    /** Sorted, so that a mount precedes those inside it. */
    private final Map<String, Mount> mounts = new TreeMap<>();

    private final Map<String, String> environment = new HashMap<>(Command.AZURE_GUARDS);
    private final long memoryLimitBytes;

    public RuncContainer(long memoryLimitBytes) {
        this.memoryLimitBytes = memoryLimitBytes;
        bundle.write("root/etc/nsswitch.conf", "hosts: files\n");
        environment.put("PATH", "/usr/bin:/bin");
        mounts.put("/proc", new Mount("/proc", "proc", "proc", List.of()));
        mounts.put("/dev", new Mount("/dev", "tmpfs", "tmpfs", List.of("mode=755", "size=1m")));
        mounts.put("/sys", new Mount("/sys", "sysfs", "sysfs", List.of("ro")));
        mounts.put("/sys/fs/cgroup", new Mount("/sys/fs/cgroup", "cgroup", "cgroup", List.of("ro")));
        HOST_PATHS.stream().map(Path::of).filter(Files::exists).forEach(path -> mountReadOnly(path.toString(), path));
        mountReadOnly(DISTRIBUTION_PATH, ProjectPaths.getDistributionDirectory());
        closer.add(() -> createRuncCommand("delete", "--force", id).runForOutput());
    }

    /** Returns runc's error if this machine does not allow such a container, as is usual for a user other than root. */
    public static Optional<String> findUnavailabilityReason() {
        try (var container = new RuncContainer(WORKER_MEMORY_BYTES)) {
            Command.Result result = container.createCommand(List.of("true")).run();
            return result.exitStatus() == 0
                    ? Optional.empty()
                    : Optional.of("runc cannot create a container with a memory limit: "
                            + result.err().strip());
        }
    }

    public RuncContainer mountReadOnly(String containerPath, Path hostPath) {
        return addBindMount(containerPath, hostPath, "ro");
    }

    /** Mounts {@code hostPath}, and makes the image's user its owner. */
    public RuncContainer mountWritable(String containerPath, Path hostPath) {
        Command.of("chown", imageUser.group(1), hostPath.toString()).runForOutput();
        return addBindMount(containerPath, hostPath, "rw");
    }

    public RuncContainer withEnvironment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Returns the command that runs {@code commandLine} in the container. It forwards signals and the exit status. */
    public Command createCommand(List<String> commandLine) {
        var json = new KubernetesSerialization();
        List<String> variables = environment.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
        // A relative cgroupsPath keeps the new cgroup within the limits that apply to the test itself.
        bundle.write("config.json", """
            {"ociVersion": "1.0.2",
             "root": {"path": "root", "readonly": true},
             "process": {"user": {"uid": %s, "gid": %s}, "args": %s, "env": %s, "cwd": "/",
                         "capabilities": {}, "noNewPrivileges": true},
             "mounts": %s,
             "linux": {"cgroupsPath": "%s",
                       "resources": {"memory": {"limit": %d, "swap": %<d}},
                       "namespaces": [{"type": "mount"}, {"type": "pid"}, {"type": "ipc"}, {"type": "cgroup"}]}}
            """.formatted(
                        imageUser.group(1),
                        imageUser.group(2),
                        json.asJson(commandLine),
                        json.asJson(variables),
                        json.asJson(mounts.values()),
                        id,
                        memoryLimitBytes));
        return createRuncCommand("run", "--bundle", bundle.path().toString(), id);
    }

    /** Returns the container's process, given the process of a command from {@link #createCommand}. */
    public static Optional<ProcessHandle> findContainerProcess(ProcessHandle runc) {
        return runc.children()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .findAny();
    }

    @Override
    public void close() {
        closer.close();
    }

    private RuncContainer addBindMount(String containerPath, Path hostPath, String accessMode) {
        mounts.put(containerPath, new Mount(containerPath, "bind", hostPath.toString(), List.of("bind", accessMode)));
        return this;
    }

    private Command createRuncCommand(String... args) {
        return Command.ofTool("runc", "--root", bundle.resolve("state").toString())
                .addArguments(args);
    }
}
