package dev.lakeferry.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the memory usage of a process from {@code /proc}. */
public final class ProcessMemory {
    private ProcessMemory() {}

    /** Returns {@code field}, such as {@code VmHWM}, of the process status in KiB, or 0 if the process has exited. */
    public static long readKibibytes(ProcessHandle process, String field) {
        try {
            Matcher size = Pattern.compile(field + ":\\s+(\\d+) kB")
                    .matcher(Files.readString(Path.of("/proc", Long.toString(process.pid()), "status")));
            return size.find() ? Long.parseLong(size.group(1)) : 0;
        } catch (IOException e) {
            return 0;
        }
    }
}
