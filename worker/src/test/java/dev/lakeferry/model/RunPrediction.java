package dev.lakeferry.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The outcomes that the model allows for one run.
 *
 * @param onSuccess the table after exit status 0; empty if the run must fail
 * @param onFailure the tables that are allowed after exit status 2 or 3; empty if the run must succeed. Apart from the
 *     unchanged table, these have some whole files loaded, because a load commits the files that precede a bad one.
 */
record RunPrediction(Optional<TableModel> onSuccess, List<TableModel> onFailure) {
    static RunPrediction predictRun(
            TableModel before,
            ModelSync sync,
            boolean isFullRefresh,
            boolean hasHadNumericType,
            boolean isTypeSetByHand) {
        boolean isDeclaredString = "string".equals(sync.declaredType);
        boolean isNumberByChoice = hasHadNumericType && !isDeclaredString;
        boolean replaces = isFullRefresh || sync.mode.equals("Replace");
        boolean mustFail = replaces && before.hasRowsOfOtherSync(sync.index);
        boolean mayFail = (sync.hasNewAddress && !replaces) || (replaces && sync.wasRenamed);
        // A column that was declared as a decimal returns 7 as 7.00, until a full refresh makes it a string.
        mayFail |= isDeclaredString && hasHadNumericType && !isFullRefresh;
        // With both names and its columns changed, a Stream cannot be told from a second reader of the same files.
        mayFail |= sync.wasRenamed && sync.wasStreamRenamed && sync.wasColumnRenamed && !sync.keepsProgress;
        TableModel after = replaces ? TableModel.EMPTY : before;
        List<TableModel> onFailure = new ArrayList<>(List.of(before));
        for (SourceItem item : sync.source.getSelectedItems()) {
            TableModel.ItemKey key = new TableModel.ItemKey(sync.index, item.name());
            if (item.equals(after.loadedItems().get(key))) {
                continue;
            }
            boolean isCorrection = !replaces && sync.mode.equals("Append") && before.hasRowsOf(key);
            boolean isInvalid =
                    item.isUnrelated() || (isCorrection && (item.rows().isEmpty() || sync.onFileChange.equals("Fail")));
            mustFail |= isInvalid;
            // ReplaceRows needs the column _source_file, which only a table that Append created has.
            mayFail |= isCorrection
                    || item.rows().stream()
                            .anyMatch(row -> mayReject(row.code(), sync, isFullRefresh, isTypeSetByHand));
            after = after.load(key, item, isCorrection, isNumberByChoice);
            if (!replaces && !isInvalid) {
                List.copyOf(onFailure)
                        .forEach(partial -> onFailure.add(partial.load(key, item, isCorrection, isNumberByChoice)));
            }
        }
        mustFail |= replaces && after.rows().isEmpty();
        return new RunPrediction(
                mustFail ? Optional.empty() : Optional.of(after), mustFail || mayFail ? onFailure : List.of());
    }

    /** Every type in a history holds NULL and small whole numbers, and a full refresh finds a type for all other codes. */
    private static boolean mayReject(String code, ModelSync sync, boolean isFullRefresh, boolean isTypeSetByHand) {
        boolean isDeclaredNumber = sync.declaredType != null && !sync.declaredType.equals("string");
        return !code.matches("|[1-9]\\d*") && (!isFullRefresh || isDeclaredNumber || isTypeSetByHand);
    }
}
