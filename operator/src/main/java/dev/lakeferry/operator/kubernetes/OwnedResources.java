package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.common.Digests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Locale;
import java.util.Map;

/** Builds the names, labels and owner references of the objects that the operator creates. */
public final class OwnedResources {
    private static final String MANAGED_BY_LABEL = "app.kubernetes.io/managed-by";
    private static final String MANAGED_BY_VALUE = "lakeferry";
    private static final String ORDINAL_LABEL = ApiConstants.GROUP + "/ordinal";

    /** A Job's name is used as a label value, which is limited to 63 characters including the suffixes. */
    private static final int MAX_NAME_PREFIX_LENGTH = 40;

    private static final int MAX_LABEL_LENGTH = 63;

    private OwnedResources() {}

    /**
     * Returns a Job name that includes a digest of the UID of {@code owner}, so that a re-applied resource does not
     * reuse the Job names of the deleted one.
     */
    public static String createJobName(HasMetadata owner, String infix, long ordinal) {
        String prefix = truncateName(owner.getMetadata().getName(), MAX_NAME_PREFIX_LENGTH - infix.length())
                .replace('.', '-');
        return prefix + infix + "-"
                + Digests.computeHexDigest(owner.getMetadata().getUid(), 6) + "-" + ordinal;
    }

    public static ObjectMeta createJobMetadata(HasMetadata owner, String name, long ordinal) {
        return createMetadata(
                owner,
                name,
                Map.of(
                        getOwnerLabelKey(owner.getClass()),
                        truncateName(owner.getMetadata().getName(), MAX_LABEL_LENGTH),
                        ORDINAL_LABEL,
                        Long.toString(ordinal)));
    }

    public static long getOrdinal(Job job) {
        return Long.parseLong(job.getMetadata().getLabels().getOrDefault(ORDINAL_LABEL, "0"));
    }

    /** Returns the label selector for the Jobs of all resources of {@code ownerKind}. */
    public static String createJobSelector(Class<? extends HasMetadata> ownerKind) {
        return MANAGED_BY_LABEL + "=" + MANAGED_BY_VALUE + "," + getOwnerLabelKey(ownerKind);
    }

    private static String getOwnerLabelKey(Class<? extends HasMetadata> kind) {
        return ApiConstants.GROUP + "/" + HasMetadata.getKind(kind).toLowerCase(Locale.ROOT);
    }

    /**
     * The labels of {@code owner} are not copied, because Argo CD would then treat the child as a resource that it
     * manages, and prune it.
     */
    public static ObjectMeta createMetadata(HasMetadata owner, String name, Map<String, String> labels) {
        OwnerReference reference = new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build();
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(owner.getMetadata().getNamespace())
                .addToLabels(MANAGED_BY_LABEL, MANAGED_BY_VALUE)
                .addToLabels(labels)
                .withOwnerReferences(reference)
                .build();
    }

    private static String truncateName(String name, int maxLength) {
        return name.substring(0, Math.min(name.length(), maxLength)).replaceFirst("[.-]+$", "");
    }
}
