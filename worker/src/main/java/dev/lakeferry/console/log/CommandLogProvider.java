package dev.lakeferry.console.log;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Binds SLF4J to {@link CommandLog}. */
public final class CommandLogProvider implements SLF4JServiceProvider {
    private final IMarkerFactory markerFactory = new BasicMarkerFactory();
    private final MDCAdapter mdcAdapter = new NOPMDCAdapter();

    /**
     * Selects this provider for SLF4J and {@code java.util.logging}, and must precede the first use of either. Naming
     * the provider saves SLF4J a search of every jar.
     */
    public static void install() {
        System.setProperty("slf4j.provider", CommandLogProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.setProperty("java.util.logging.config.class", JdkLoggingBridge.class.getName());
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return CommandLogger::new;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markerFactory;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return mdcAdapter;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}
}
