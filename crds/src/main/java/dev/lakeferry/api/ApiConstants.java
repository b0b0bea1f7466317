package dev.lakeferry.api;

/** The API group and version, and the label and annotation keys that appear in manifests. */
public final class ApiConstants {
    public static final String GROUP = "lakeferry.dev";
    public static final String VERSION = "v1alpha1";
    public static final String CATEGORY = "lakeferry";

    /** A Secret, a ServiceAccount or a claim can be used only while this label is {@code "true"}. */
    public static final String ALLOW_LABEL = GROUP + "/allow";

    /** Changing the value of this annotation starts a run of a Sync, or a new check of a Connection. */
    public static final String RUN_ANNOTATION = GROUP + "/run";

    /** Changing the value of this annotation starts one full refresh of a Sync. */
    public static final String FULL_REFRESH_ANNOTATION = GROUP + "/full-refresh";

    private ApiConstants() {}
}
