package dev.lakeferry.engine.schema;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.LoadPolicy;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The columns that a load writes to, stored and new. */
public final class TargetSchema {

    static final String COLLECTED_COLUMN_NAME = "_ab_additional_properties";

    private final LoadPolicy policy;
    private final UnaryOperator<String> toStorageName;
    private final TableState tableState;
    private final MergeKey key;

    /** Further columns whose texts must stay distinct: partition columns, or the Stream's key in a preview. */
    private final List<String> otherKeyColumns;

    private final RetryHints retryHints;
    private final ColumnEvolution evolution;
    private final String streamKey;
    private final StreamHints hints;
    private final List<Column> derived;
    private final List<Column> added = new ArrayList<>();
    private final List<Column> stored = new ArrayList<>();
    private final List<Column> redefined = new ArrayList<>();
    private final Map<String, DataType> declaredTypes = new HashMap<>();
    private final @Nullable String sampledFile;
    private final Map<String, Column> byName = new HashMap<>();
    private final Map<String, Column> byNameIgnoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public TargetSchema(
            LoadPolicy policy,
            UnaryOperator<String> toStorageName,
            TableState tableState,
            MergeKey key,
            List<String> otherKeyColumns,
            RetryHints retryHints,
            ColumnEvolution evolution,
            String streamKey) {
        this(
                policy,
                toStorageName,
                tableState,
                key,
                otherKeyColumns,
                retryHints,
                evolution,
                streamKey,
                List.of(),
                null);
    }

    public static TargetSchema ofPreview(LoadPolicy policy, List<String> primaryKey, RetryHints retryHints) {
        TableState absent = TableState.absent(0, CommittedRuns.NONE);
        return new TargetSchema(
                policy,
                name -> name,
                absent,
                MergeKey.NONE,
                primaryKey,
                retryHints,
                new ColumnEvolution(policy, absent, RetryHints.NONE, column -> column, false),
                "");
    }

    private TargetSchema(
            LoadPolicy policy,
            UnaryOperator<String> toStorageName,
            TableState tableState,
            MergeKey key,
            List<String> otherKeyColumns,
            RetryHints retryHints,
            ColumnEvolution evolution,
            String streamKey,
            List<Column> derived,
            @Nullable String sampledFile) {
        this.policy = policy;
        this.toStorageName = toStorageName;
        this.tableState = tableState;
        this.key = key;
        this.otherKeyColumns = otherKeyColumns;
        this.retryHints = retryHints;
        this.evolution = evolution;
        this.streamKey = streamKey;
        this.hints = new StreamHints(streamKey, tableState.catalog());
        this.derived = derived;
        this.sampledFile = sampledFile;
        tableState.columns().forEach(this::indexColumn);
        defineColumns();
        streamColumns().forEach(this::indexColumn);
        key.names().stream()
                .flatMap(name -> findByTableOrSourceName(name).stream())
                .toList()
                .forEach(column -> indexColumn(
                        column.withAddedConstraints(List.of(new Constraint.NotNull("is part of the key")))));
    }

    private void defineColumns() {
        for (ColumnRules.DeclaredColumn declared : getColumnRules().getDeclaredColumns()) {
            DataType type = declared.type();
            if (type != null) {
                findByName(declared.name()).ifPresent(column -> declaredTypes.put(column.name(), type));
            }
        }
        Map<String, Column> rederived = new HashMap<>();
        for (Column column : derived) {
            if (byName.containsKey(column.name())) {
                rederived.put(column.name(), column);
            } else {
                added.add(column);
            }
        }
        for (Column column : tableState.columns()) {
            DataType declaredType = declaredTypes.get(column.name());
            Optional<Column> redefinition = evolution.redefineColumn(
                    column,
                    declaredType,
                    rederived.get(column.name()),
                    declaredType != null && isComparedByMerge(column));
            redefinition.ifPresent(redefined::add);
            stored.add(redefinition.orElseGet(() -> declaredType == null && evolution.isEmpty(column)
                    ? column.withAddedConstraints(List.of(new Constraint.AllBlank()))
                    : column));
        }
    }

    private boolean isComparedByMerge(Column column) {
        return !key.names().isEmpty()
                && Stream.concat(
                                key.names().stream(),
                                Stream.ofNullable(policy.writeOptions().latestBy()))
                        .flatMap(name -> findByTableOrSourceName(name).stream())
                        .anyMatch(compared -> compared.name().equals(column.name()));
    }

    private void indexColumn(Column column) {
        byName.put(column.name(), column);
        byNameIgnoringCase.merge(
                column.name(), column, (first, _) -> first.name().equals(column.name()) ? column : first);
    }

    public LoadPolicy getPolicy() {
        return policy;
    }

    ColumnRules getColumnRules() {
        return policy.columns();
    }

    Stream<Column> streamColumns() {
        return Stream.concat(stored.stream(), added.stream());
    }

    public ColumnEvolution getEvolution() {
        return evolution;
    }

    public StreamHints getHints() {
        return hints;
    }

    /** Returns the columns that schema inference has derived: new ones, and stored ones whose types are inferred again. */
    public List<Column> getDerivedColumns() {
        return derived;
    }

    /** Returns whether schema inference must find the type of this column of the table again. */
    boolean isInferredAgain(Column column) {
        // An earlier stream of the same transaction has proposed the type.
        boolean isProvisional = findByName(column.name()).orElseThrow().typeSource() == Column.TypeSource.PROVISIONAL;
        return !declaredTypes.containsKey(column.name())
                && !isMetadataColumn(column)
                && (isProvisional || evolution.isEmpty(column) || evolution.isRefreshed(column));
    }

    /** Returns the stored columns whose types a full refresh infers again, and that are not derived yet. */
    public List<Column> getColumnsToRefresh() {
        Set<String> derivedNames = derived.stream().map(Column::name).collect(toSet());
        return tableState.columns().stream()
                .filter(column -> evolution.isRefreshed(column)
                        && isInferredAgain(column)
                        && !derivedNames.contains(column.name()))
                .toList();
    }

    /** Returns the stored columns that a full refresh gives their declared types, with those types. */
    public List<Column> getDeclaredColumnsToRefresh() {
        return stored.stream()
                .filter(column -> declaredTypes.containsKey(column.name()) && evolution.isRefreshed(column))
                .map(column -> column.withTypeSource(Column.TypeSource.DECLARED))
                .toList();
    }

    public boolean convertsDeclaredColumns() {
        return redefined.stream().anyMatch(column -> declaredTypes.containsKey(column.name()));
    }

    private boolean isMetadataColumn(Column column) {
        return Stream.of(Transaction.SOURCE_FILE, COLLECTED_COLUMN_NAME, toStorageName.apply(policy.rescueColumn()))
                .anyMatch(column.name()::equalsIgnoreCase);
    }

    /** Warns of each column that the destination could not convert to its declared type. */
    public void addConversionWarnings(WarningCollector warnings) {
        for (Column column : tableState.columns()) {
            DataType declaredType = declaredTypes.get(column.name());
            if (declaredType != null) {
                evolution
                        .findRejection(column, declaredType, isComparedByMerge(column))
                        .ifPresent(reason -> warnings.add(
                                "column '%s' keeps the type %s, and is not converted to the declared type %s: %s"
                                        .formatted(column.name(), column.type(), declaredType, reason)));
            }
        }
    }

    public List<Column> getAddedColumns() {
        return added;
    }

    public List<Column> getRedefinedColumns() {
        return redefined;
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    public TargetSchema withDerivedColumns(List<Column> columns) {
        return new TargetSchema(
                policy,
                toStorageName,
                tableState,
                key,
                otherKeyColumns,
                retryHints,
                evolution,
                streamKey,
                columns,
                null);
    }

    /**
     * Returns a provisional schema, whose new columns were inferred from a sample that starts with {@code firstFile}
     * and can still be widened.
     */
    public TargetSchema withSampledFile(String firstFile) {
        return new TargetSchema(
                policy,
                toStorageName,
                tableState,
                key,
                otherKeyColumns,
                retryHints,
                evolution,
                streamKey,
                derived,
                firstFile);
    }

    public boolean isProvisional() {
        return sampledFile != null;
    }

    /** Returns whether undeclared columns of {@code file} that the table lacks are omitted. */
    boolean omitsNewColumnsOf(String file) {
        return getColumnRules().getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.LOAD_FIRST
                && !isEmpty()
                && !file.equals(sampledFile);
    }

    /** Returns the effective {@code onSchemaChange} policy. A table that does not exist yet accepts any column. */
    OnSchemaChange getSchemaChangePolicy() {
        return tableState.exists() ? policy.onSchemaChange() : OnSchemaChange.EVOLVE;
    }

    boolean isComputed(Column column) {
        return tableState.columnDefaults().get(column.name()) == TableState.ColumnDefault.COMPUTED;
    }

    /** Returns whether omitting {@code column} from a batch differs from writing NULL to it. */
    public boolean distinguishesAbsentFromNull(Column column) {
        return policy.isMerge() || tableState.columnDefaults().containsKey(column.name());
    }

    public boolean verifiesDecimalPoint() {
        return retryHints.needsScan(RetryHints.Scan.DECIMAL_MARK);
    }

    /** Returns a restart if a decimal point was assumed for a column that has a decimal comma in another file. */
    public AttemptResult checkDecimalMarks() {
        Set<String> columns = hints.findColumnsWithConflictingDecimalMarks();
        return retryHints.decimalCommaColumns().containsAll(columns)
                ? COMPLETED
                : new MissingHints(RetryHints.ofDecimalCommaColumns(columns));
    }

    /** Returns the format with which text in {@code fileFormat} is parsed for the table column {@code name}. */
    public ValueFormat adaptValueFormat(String name, ValueFormat fileFormat) {
        return adaptValueFormat(name, fileFormat, hints);
    }

    /** Like {@link #adaptValueFormat(String, ValueFormat)}, but the parsers record what they observe in {@code observedHints}. */
    public ValueFormat adaptValueFormat(String name, ValueFormat fileFormat, StreamHints observedHints) {
        ValueFormat valueFormat = fileFormat.withHints(observedHints.getHints(name));
        if (getColumnRules().truncatesTimestamps()) {
            valueFormat = valueFormat.withOption(ValueFormat.Option.TRUNCATE_TIMESTAMPS);
        }
        if (verifiesDecimalPoint()) {
            valueFormat = valueFormat.withOption(ValueFormat.Option.VERIFY_DECIMAL_POINT);
        }
        if (retryHints.decimalCommaColumns().contains(name)) {
            valueFormat = valueFormat.withOption(ValueFormat.Option.POINT_MAY_GROUP);
        }
        boolean isKey = Stream.concat(key.names().stream(), otherKeyColumns.stream())
                .anyMatch(keyName -> name.equalsIgnoreCase(toStorageName.apply(keyName))
                        || name.equalsIgnoreCase(getTargetName(keyName)));
        return isKey ? valueFormat.withOption(ValueFormat.Option.KEY) : valueFormat;
    }

    public boolean allowsSplits() {
        return !scansKeys() && !retryHints.needsScan(RetryHints.Scan.SEQUENTIAL);
    }

    public boolean scansKeys() {
        return retryHints.needsScan(RetryHints.Scan.KEYS);
    }

    /** Returns the merge options, or empty if the mode is not Merge or the table has no columns yet. */
    public Optional<WritePlan.MergeOptions> getMergeOptions() {
        if (key.names().isEmpty() || isEmpty()) {
            return Optional.empty();
        }

        List<String> keyColumns = key.names().stream()
                .map(name -> requireColumn("spec.primaryKey", name).name())
                .distinct()
                .toList();
        Map<String, KeyEquality> equalities = new HashMap<>();
        key.equalities()
                .forEach((sourceName, equality) -> findBySourceName(sourceName)
                        .filter(column -> column.type() == Scalar.STRING && keyColumns.contains(column.name()))
                        .ifPresent(column -> equalities.put(column.name(), equality)));
        return Optional.of(new WritePlan.MergeOptions(keyColumns, resolveLatestBy(), equalities));
    }

    /**
     * Returns the column that orders rows with equal keys. A text cursor column is not used, since "9" sorts after
     * "10"; its rows already arrive in cursor order.
     */
    private @Nullable String resolveLatestBy() {
        String configuredName = policy.writeOptions().latestBy();
        if (configuredName == null) {
            return Optional.ofNullable(policy.writeOptions().cursor())
                    .map(getColumnRules()::getTargetName)
                    .flatMap(this::findByTableOrSourceName)
                    .filter(column -> column.type() != Scalar.STRING)
                    .map(Column::name)
                    .orElse(null);
        }
        Column column = requireColumn("spec.latestBy", configuredName);
        if (isUndeclaredText(column)) {
            throw new Failure.Misconfigured(
                    ErrorCode.LATEST_BY_TYPE_UNDECLARED,
                    "spec.latestBy: the column '%s' is text, in which 9 is greater than 10. Declare its type in spec.columns, as string if that order is intended"
                            .formatted(column.name()));
        }
        return column.name();
    }

    /** Returns whether a merge would order rows by a column that is text only because no other type was inferred. */
    public boolean hasUndeclaredTextLatestBy() {
        String name = policy.writeOptions().latestBy();
        return name != null
                && !key.names().isEmpty()
                && findByTableOrSourceName(name).filter(this::isUndeclaredText).isPresent();
    }

    private boolean isUndeclaredText(Column column) {
        Optional<DataType> declared = getColumnRules().getDeclaredColumns().stream()
                .filter(candidate -> toStorageName.apply(candidate.name()).equalsIgnoreCase(column.name()))
                .map(ColumnRules.DeclaredColumn::type)
                .filter(Objects::nonNull)
                .findFirst();
        return column.type() == Scalar.STRING
                && !declared.map(type -> type == Scalar.STRING || type == Scalar.UUID || type == Scalar.TIME)
                        .orElse(column.typeSource() == Column.TypeSource.DECLARED);
    }

    private Column requireColumn(String field, String name) {
        Column column = findByTableOrSourceName(name)
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.KEY_COLUMN_NOT_FOUND,
                        "%s names '%s', but the columns are %s"
                                .formatted(
                                        field,
                                        name,
                                        StringUtils.abbreviate(
                                                streamColumns()
                                                        .map(Column::name)
                                                        .toList()
                                                        .toString(),
                                                400))));
        if (added.stream().anyMatch(candidate -> candidate.name().equals(column.name()))
                && tableState.columns().stream()
                        .anyMatch(stored -> stored.name().equalsIgnoreCase(name))) {
            throw new Failure.Misconfigured(
                    ErrorCode.KEY_COLUMN_AMBIGUOUS,
                    "%s names '%s', which now matches two source columns. Select one in spec.columns, with {name, from}"
                            .formatted(field, name));
        }
        return column;
    }

    /**
     * Finds a column by its table name or else its source name. Case-insensitive matches come last, because case
     * variants can coexist.
     */
    private Optional<Column> findByTableOrSourceName(String name) {
        return findByExactName(name)
                .or(() -> getColumnRules().isDeclaredExactly(name)
                        ? findByName(getColumnRules().getTargetName(name))
                        : Optional.empty())
                .or(() -> createCaseResolver(new TreeMap<>())
                        .findCaseVariant(name)
                        .flatMap(this::findByExactName))
                .or(() -> findByName(name))
                .or(() -> findByName(getColumnRules().resolveDeclaration(name).name()));
    }

    private Optional<Column> findByExactName(String name) {
        return Optional.ofNullable(byName.get(toStorageName.apply(name)));
    }

    /**
     * Returns whether the key refers to the source column with exactly this {@code name}, rather than to a table
     * column.
     */
    boolean isKeyInSource(String name) {
        return key.sourceNames().isEmpty()
                ? key.names().contains(name) && findByExactName(name).isEmpty()
                : key.sourceNames().contains(name);
    }

    /** Returns the name that the source column has, or would get, in the table. */
    String getTargetName(String sourceName) {
        return toStorageName.apply(
                getColumnRules().resolveDeclaration(sourceName).name());
    }

    Optional<Column> findBySourceName(String sourceName) {
        boolean declaredType = getColumnRules().resolveDeclaration(sourceName).type() != null;
        return findByName(getColumnRules().resolveDeclaration(sourceName).name())
                .map(column -> declaredType ? column.withTypeSource(Column.TypeSource.DECLARED) : column);
    }

    Optional<Column> findByName(String name) {
        String storageName = toStorageName.apply(name);
        return Optional.ofNullable(byName.getOrDefault(storageName, byNameIgnoringCase.get(storageName)));
    }

    public Optional<Column> findSourceFileColumn() {
        return findByName(Transaction.SOURCE_FILE)
                .filter(column -> column.type() == Scalar.STRING && !isComputed(column));
    }

    /** Returns the metadata columns that the policy requires, whether or not the table has them. */
    List<Column> getMetadataColumns() {
        List<Column> metadataColumns = new ArrayList<>();
        if (getColumnRules().getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.COLLECT) {
            metadataColumns.add(Column.of(COLLECTED_COLUMN_NAME, Scalar.JSON));
        }
        if (policy.onBadRecord() == OnBadRecord.RESCUE) {
            metadataColumns.add(Column.of(toStorageName.apply(policy.rescueColumn()), Scalar.STRING));
        }
        return metadataColumns;
    }

    /**
     * Returns the source column names, after resolving unnamed columns by position and disambiguating case variants.
     */
    public List<String> resolveSourceNames(BatchReader reader) {
        return resolveSourceNames(reader, new TreeMap<>());
    }

    /**
     * Resolves the source column names, also treating the columns in {@code pendingNames} as known.
     *
     * @param pendingNames the exact names of columns that are about to be created, keyed case-insensitively
     */
    List<String> resolveSourceNames(BatchReader reader, NavigableMap<String, String> pendingNames) {
        return createCaseResolver(pendingNames).resolveNames(resolvePositionalNames(reader));
    }

    private CaseCollisionResolver createCaseResolver(NavigableMap<String, String> pendingNames) {
        return new CaseCollisionResolver(
                name -> getColumnRules().isDeclaredExactly(name)
                        || findByExactName(name).isPresent()
                        || name.equals(pendingNames.get(name)),
                name -> findBySourceName(name).isPresent() || pendingNames.containsKey(name));
    }

    public ReadOptions createReadOptions() {
        CaseCollisionResolver caseResolver = createCaseResolver(new TreeMap<>());
        return new ReadOptions(
                getColumnRules().getColumnFilter(),
                name -> findBySourceName(
                                caseResolver.resolveNames(List.of(name)).getFirst())
                        .map(Column::name)
                        .orElse(""),
                policy.onBadRecord() == OnBadRecord.RESCUE,
                AllocationGate.OPEN);
    }

    private List<String> resolvePositionalNames(BatchReader reader) {
        List<String> metadataColumns =
                getMetadataColumns().stream().map(Column::name).toList();
        return PositionalColumnResolver.resolveNames(
                reader,
                getColumnRules(),
                tableState.columns().stream()
                        .map(Column::name)
                        .filter(name -> !metadataColumns.contains(name))
                        .toList(),
                tableState.columnDefaults());
    }
}
