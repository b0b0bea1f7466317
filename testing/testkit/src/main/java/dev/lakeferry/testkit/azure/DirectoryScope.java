package dev.lakeferry.testkit.azure;

import java.util.function.Predicate;

/** Matches the requests that a credential scoped to one directory may make. */
record DirectoryScope(String container, String prefix) implements Predicate<Request> {
    @Override
    public boolean test(Request request) {
        if (!request.getContainer().equals(container)) {
            return false;
        }
        if (request.isListing()) {
            return request.isDataLake()
                    ? containsPath(request.getParameter("directory"))
                    : request.getParameter("prefix").startsWith(prefix);
        }
        return !request.getBlobName().isEmpty()
                && !request.query().containsKey("restype")
                && containsPath(request.getBlobName())
                && RenameSource.of(request)
                        .map(source -> source.container().equals(container) && containsPath(source.path()))
                        .orElse(true);
    }

    /** Returns whether {@code path} is the directory itself or is under it. */
    private boolean containsPath(String path) {
        return (path + "/").startsWith(prefix);
    }
}
