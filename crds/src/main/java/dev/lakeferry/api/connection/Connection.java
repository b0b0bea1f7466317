package dev.lakeferry.api.connection;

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
@ShortNames("lfconn")
@Categories(ApiConstants.CATEGORY)
@JsonClassDescription("The address and credentials of a data store.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Reachable", jsonPath = ".status.conditions[?(@.type==\"Reachable\")].status")
@AdditionalPrinterColumn(name = "Auth", jsonPath = ".status.authMode")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Connection extends CustomResource<ConnectionSpec, ConnectionStatus> implements Namespaced {}
