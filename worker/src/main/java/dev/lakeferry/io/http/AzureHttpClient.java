package dev.lakeferry.io.http;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.ConfigurationBuilder;
import com.azure.core.util.ConfigurationSource;
import com.azure.core.util.Context;
import com.azure.core.util.SharedExecutorService;
import java.net.URI;
import java.net.URL;
import java.util.Map;
import reactor.core.publisher.Mono;

/** The HTTP client of the Azure SDKs, with the proxy settings and authorities of an {@link HttpClientFactory}. */
public final class AzureHttpClient implements HttpClient {
    private final HttpClientFactory factory;
    private final HttpClient delegate;

    public AzureHttpClient(HttpClientFactory factory) {
        this.factory = factory;
        // The SDK would replace the proxy selector with one from its own configuration.
        ConfigurationSource emptySource = _ -> Map.of();
        delegate = new JdkHttpClientBuilder(factory.createBuilder())
                .configuration(new ConfigurationBuilder(emptySource, emptySource, emptySource).build())
                .executor(SharedExecutorService.getInstance())
                .connectionTimeout(factory.getTimeout())
                .responseTimeout(factory.getTimeout())
                .readTimeout(factory.getTimeout())
                .build();
    }

    /** Returns {@code url} and its proxy, if it has one, for an error message. */
    public String describeRoute(URI url) {
        return factory.describeRoute(url);
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return send(request, Context.NONE);
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request, Context context) {
        return Mono.defer(() -> delegate.send(addProxyAuthorization(request), context))
                .map(this::checkProxyResponse);
    }

    @Override
    public HttpResponse sendSync(HttpRequest request, Context context) {
        return checkProxyResponse(delegate.sendSync(addProxyAuthorization(request), context));
    }

    private HttpRequest addProxyAuthorization(HttpRequest request) {
        factory.addProxyAuthorization(
                getOrigin(request), (name, value) -> request.setHeader(HttpHeaderName.fromString(name), value));
        return request;
    }

    private HttpResponse checkProxyResponse(HttpResponse response) {
        factory.checkProxyResponse(getOrigin(response.getRequest()), response.getStatusCode());
        return response;
    }

    private static URI getOrigin(HttpRequest request) {
        URL url = request.getUrl();
        return URI.create(url.getProtocol() + "://" + url.getAuthority());
    }
}
