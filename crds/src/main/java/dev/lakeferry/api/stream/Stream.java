package dev.lakeferry.api.stream;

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
@ShortNames("lfstream")
@Categories(ApiConstants.CATEGORY)
@JsonClassDescription("The source data to read from a Connection.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Connection", jsonPath = ".spec.connectionRef.name")
@AdditionalPrinterColumn(name = "Path", jsonPath = ".spec.files.path")
@AdditionalPrinterColumn(name = "Table", jsonPath = ".spec.table.name")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Stream extends CustomResource<StreamSpec, StreamStatus> implements Namespaced {}
