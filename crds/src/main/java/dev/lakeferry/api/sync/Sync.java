package dev.lakeferry.api.sync;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.lakeferry.api.ApiConstants;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(ApiConstants.GROUP)
@Version(ApiConstants.VERSION)
@ShortNames("lfsync")
@Categories(ApiConstants.CATEGORY)
@JsonClassDescription("Loads Streams into a destination, each row once.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
        name = "Rows",
        jsonPath = ".status.lastRun.rowsWritten",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Last success",
        jsonPath = ".status.lastSuccessTime",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Fresh", jsonPath = ".status.conditions[?(@.type==\"Fresh\")].status", priority = 1)
@AdditionalPrinterColumn(
        name = "Last row",
        jsonPath = ".status.lastRowTime",
        type = AdditionalPrinterColumn.Type.DATE,
        priority = 1)
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(name = "Next run", jsonPath = ".status.nextRunTime")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Sync extends CustomResource<SyncSpec, SyncStatus> implements Namespaced {}
