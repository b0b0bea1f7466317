package dev.lakeferry.common.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.api.connection.SecretReference;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.Failure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * In the CSV sources, a spec or a Secret is a space-separated list of {@code name:value} pairs, or {@code -} if it is
 * empty.
 */
class AzureAccountTest {
    private static final String KEY = "TUFSS0VS";

    @ParameterizedTest
    @ValueSource(strings = {"account_key", "accountKey", "ACCOUNT-KEY"})
    void normalizesKeyNamesAndStripsTrailingNewline(String name) {
        assertThat(resolveAccount("accountName:acme", name + ":" + KEY + "\n other:x")
                        .auth())
                .isEqualTo(new AzureAuth.AccountKey(new SecretValue(KEY)));
    }

    @Test
    void ignoresUnknownKeysBesideMappedCaCertificate() {
        ConnectionSpec spec = parseConnection(
                "accountName:acme", Map.of("secretRef", new SecretReference("s", Map.of("ca.crt", "ca.crt"))));
        assertThat(Credentials.select(spec, Map.of("ca.crt", "", "truststore.jks", "x"))
                        .entries())
                .containsOnlyKeys(SecretKey.CA_CERTIFICATE);
    }

    @Test
    void appliesKeyMapping() {
        ConnectionSpec spec = parseConnection(
                "accountName:acme", Map.of("secretRef", new SecretReference("s", Map.of("account_key", "key1"))));
        Credentials credentials = Credentials.select(spec, Map.of("key1", KEY, "key2", "x"));
        assertThat(credentials.entries())
                .containsExactly(Map.entry(SecretKey.ACCOUNT_KEY, new Credentials.Entry("key1", new SecretValue(KEY))));
        assertThatThrownBy(() -> Credentials.select(spec, Map.of("account_key", KEY)))
                .hasMessageContaining("no key 'key1'");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            accountName:acme | account_key:TUFSS0VS | AccountKey
            accountName:acme | sasToken:?sv=1&sig=TUFSS0VS | SasToken
            accountName:acme | tenantId:t clientId:c clientSecret:TUFSS0VS | ServicePrincipal
            accountName:acme | - | DefaultCredential
            accountName:acme | ca.crt: tls.crt:x tls.key:x | DefaultCredential
            - | connection_string:AccountName=acme;AccountKey=TUFSS0VS | ConnectionString
            - | uri:az://?account_name=acme&account_key=TUFSS0VS | AccountKey
            - | uri:adls://?account_name=acme&sas_token=sv%3D1%26sig%3DTUFSS0VS | SasToken
            - | uri:abfss://?account_name=acme&tenant_id=t&client_id=c&client_secret=TUFSS0VS | ServicePrincipal
            - | uri:az://?connection_string=AccountName%3Dacme%3BAccountKey%3DTUFSS0VS | ConnectionString
            - | uri:az://?account_name=acme | DefaultCredential
            accountName:acme | uri:az://?account_name=other&account_key=TUFSS0VS | AccountKey
            """)
    void derivesAuthModeFromSecretKeys(String spec, String secret, String expectedMode) {
        AzureAccount account = resolveAccount(spec, secret);
        assertThat(account.authMode()).isEqualTo(expectedMode);
        assertThat(account.endpoints().blob()).hasToString("https://acme.blob.core.windows.net");
        assertThat(account.toString()).doesNotContain(KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            - | BlobEndpoint=https://acme.blob.core.windows.net/;QueueEndpoint=https://acme.queue.core.windows.net/
            - | BlobEndpoint=https://acme.privatelink.blob.core.windows.net
            - | DfsEndpoint=https://acme.dfs.core.chinacloudapi.cn
            - | BlobEndpoint=http://127.0.0.1:10000/acme
            accountName:acme | BlobEndpoint=https://files.example.test
            """)
    void infersAccountNameOfSasConnectionString(String spec, String endpoints) {
        String secret = "connection_string:" + endpoints + ";SharedAccessSignature=sv=1&sig=" + KEY;

        assertThat(resolveAccount(spec, secret).name()).isEqualTo("acme");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            accountName:acme endpointSuffix:core.usgovcloudapi.net | - | https://acme.blob.core.usgovcloudapi.net | https://acme.dfs.core.usgovcloudapi.net
            accountName:acme endpoint:ACME.dfs.core.chinacloudapi.cn/ | - | https://acme.blob.core.chinacloudapi.cn | https://acme.dfs.core.chinacloudapi.cn
            accountName:acme endpoint:acme.z7.blob.storage.azure.net | - | https://acme.z7.blob.storage.azure.net | https://acme.z7.dfs.storage.azure.net
            accountName:acme endpoint:gateway.test/Azure/acme | - | https://gateway.test/Azure/acme | https://gateway.test/Azure/acme
            accountName:onelake | - | https://onelake.blob.fabric.microsoft.com | https://onelake.dfs.fabric.microsoft.com
            endpoint:westus-onelake.dfs.fabric.microsoft.com | - | https://westus-onelake.blob.fabric.microsoft.com | https://westus-onelake.dfs.fabric.microsoft.com
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&account_host=http://127.0.0.1:1/acme | http://127.0.0.1:1/acme | http://127.0.0.1:1/acme
            endpointSuffix:x.test | uri:az://?account_name=acme&account_host=acme.y.test | https://acme.blob.x.test | https://acme.dfs.x.test
            - | connection_string:accountname=acme;accountkey=TUFSS0VS;DefaultEndpointsProtocol=http;EndpointSuffix=x.test; | http://acme.blob.x.test | http://acme.dfs.x.test
            - | connection_string:AccountName=acme;SharedAccessSignature=sv=1&sig=x;BlobEndpoint=http://127.0.0.1:1/acme/ | http://127.0.0.1:1/acme | http://127.0.0.1:1/acme
            - | connection_string:AccountName=acme;AccountKey=TUFSS0VS;DfsEndpoint=https://acme.dfs.x.test | https://acme.blob.x.test | https://acme.dfs.x.test
            - | connection_string:AccountName=acme;AccountKey=TUFSS0VS;BlobEndpoint=https://acme.blob.x.test;DfsEndpoint=https://lake.test | https://acme.blob.x.test | https://lake.test
            - | connection_string:UseDevelopmentStorage=true | http://127.0.0.1:10000/devstoreaccount1 | http://127.0.0.1:10000/devstoreaccount1
            """)
    void resolvesBlobAndDataLakeEndpoints(String spec, String secret, String expectedBlob, String expectedDataLake) {
        AzureAccount account = resolveAccount(spec, secret);
        assertThat(account.endpoints().blob()).hasToString(expectedBlob);
        assertThat(account.endpoints().dataLake()).hasToString(expectedDataLake);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sas_token:sv=1&sig=a%2Bb/c%3D",
                "sas_token:?sv=1&sig=a+b/c=",
                "uri:az://?sas_token=%3Fsv%3D1%26sig%3Da%252Bb%252Fc%253D"
            })
    void preservesPlusInSasTokenForEveryEncoding(String secret) {
        assertThat(resolveAccount("accountName:acme", secret).getSecrets())
                .map(SecretValue::reveal)
                .containsExactly("sv=1&sig=a%2Bb%2Fc%3D", "a+b/c=");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '"', textBlock = """
            accountName:acme | token:TUFSS0VS | has none of the keys
            accountName:acme | storage_key:TUFSS0VS ca.crt: | has ca.crt and an unknown key
            accountName:acme | account_key:TUFSS0VS sas_token:TUFSS0VS | the Secret is ambiguous: [account_key, sas_token]
            accountName:acme | account_key:TUFSS0VS client_id:c | the Secret is ambiguous
            accountName:acme | account_key:TUFSS0VS uri:az://?account_name=acme | the Secret is ambiguous
            accountName:acme | account_key:TUFSS0VS accountKey:TUFSS0VS | all mean account_key
            accountName:acme | account_key:TUFSS0VS%3D | not base64
            accountName:acme | sas_token:https://acme.example.test/?sig=TUFSS0VS | not a whole URL
            accountName:acme | tenant_id:t client_secret:TUFSS0VS | the service principal is missing client_id
            accountName:acme | client_id:TUFSS0VS | is missing tenant_id and client_secret
            accountName:acme | tenant_id:t/../TUFSS0VS client_id:c client_secret:s | tenant_id must be
            accountName:acme | tenant_id:t client_id:c client_secret: | client_secret is empty
            - | account_key:TUFSS0VS | no account is named
            - | - | no account is named
            accountName:acme | connection_string:TUFSS0VS== | malformed
            - | connection_string:SharedAccessSignature=sig=TUFSS0VS;BlobEndpoint=https://files.x.test | add AccountName
            accountName:other | connection_string:SharedAccessSignature=sig=TUFSS0VS;BlobEndpoint=https://acme.blob.x.test | is for 'acme'
            accountName:acme | connection_string:AccountName=acme;accountname=acme | AccountName twice
            accountName:acme | connection_string:AccountName=other;AccountKey=TUFSS0VS | is for 'other'
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&sas_token=x | the uri is ambiguous
            - | uri:az://?account_name=acme&tenant_id=t&client_id=TUFSS0VS | is missing client_secret
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&account_key=TUFSS0VS | account_key twice
            - | uri:az://?account_key=TUFSS0VS | no account is named
            - | uri:az://?account_name=acme&account_key= | the account key is empty
            - | uri:az:// | neither account_name nor a credential
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&account_host=other.blob.x.test | must name the account 'acme'
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&account_host=127.0.0.1:10000 | must name the account 'acme'
            - | uri:az://?account_name=acme&account_host=acme.blob.x.test/box | no user name, container, query
            - | uri:az://?account_name=acme&account_key=TUFSS0VS&api_version=2020-02-10 | cannot set api_version
            - | uri:az://?account_name=acme&layout=TUFSS0VS | cannot set layout
            - | uri:az://?account_name=acme&connection_string=TUFSS0VS | remove account_name and account_host
            - | uri:az://?account_name=acme&sas_token=sv=1&TUFSS0VS=x | URL-encode the value
            - | uri:az://?account_name=acme&account_key=TUFSS0VS% | must look like az://
            - | uri:abfss://TUFSS0VS@acme.dfs.core.windows.net/ | takes no host or path
            - | uri:s3://?account_key=TUFSS0VS | must look like az://
            accountName:acme authorityHost:login.test | account_key:TUFSS0VS | only for a service principal
            accountName:acme authorityHost:login.test | - | only for a service principal
            accountName:acme clientId:c | account_key:TUFSS0VS | chooses a managed identity
            accountName:acme endpoint:http://127.0.0.1:1/acme | - | the endpoint must be https
            """)
    void rejectsInvalidCredentialsWithoutExposingThem(String spec, String secret, String expectedMessage) {
        assertThatThrownBy(() -> resolveAccount(spec, secret))
                .isInstanceOf(Failure.Misconfigured.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContaining(KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "acme.blob.core.windows.net,true",
        "acme.privatelink.dfs.core.chinacloudapi.cn,true",
        "acme.z1.blob.storage.azure.net,true",
        "acme.stack.test,true",
        "acme.exact.test,true",
        "acme.blob.core.windows.net.example.test,false",
        "acme.z1.web.core.windows.net,false",
        "acme.mystack.test,false",
        "acme.sub.exact.test,false"
    })
    void restrictsWorkloadIdentityTokenToAllowedHosts(String host, boolean allowed) {
        ConnectionSpec spec =
                parseConnection("accountName:acme endpoint:" + host, Map.of("serviceAccountName", "reader"));
        Runnable enforce = () -> new WorkloadIdentityPolicy(List.of("*.stack.test", "acme.exact.test"))
                .enforce(spec, ResolvedConnection.resolve(spec, Credentials.NONE));
        if (allowed) {
            enforce.run();
        } else {
            assertThatThrownBy(enforce::run).hasMessageContaining("worker.tokenHosts");
        }
    }

    private static AzureAccount resolveAccount(String fields, String secret) {
        SecretReference reference = secret.equals("-") ? null : new SecretReference("s", Map.of());
        ConnectionSpec spec = parseConnection(fields, reference == null ? Map.of() : Map.of("secretRef", reference));
        spec.validate();
        return (AzureAccount) ResolvedConnection.resolve(
                spec, reference == null ? Credentials.NONE : Credentials.select(spec, parsePairs(secret)));
    }

    private static ConnectionSpec parseConnection(String azureFields, Map<String, Object> otherFields) {
        Map<String, Object> fields = new HashMap<>(otherFields);
        fields.put("azure", parsePairs(azureFields));
        return Json.read(Json.write(fields), ConnectionSpec.class);
    }

    private static Map<String, String> parsePairs(String text) {
        return Arrays.stream(text.split(" "))
                .filter(pair -> !pair.equals("-"))
                .map(pair -> pair.split(":", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
