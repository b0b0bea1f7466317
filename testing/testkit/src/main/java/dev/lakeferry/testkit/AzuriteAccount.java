package dev.lakeferry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;

/** One of the accounts that every {@link Azurite} has. */
public record AzuriteAccount(String name, String key) {
    /** Published by Microsoft, and the same in every Azurite. */
    static final AzuriteAccount FIRST = new AzuriteAccount(
            "devstoreaccount1",
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==");

    static final AzuriteAccount SECOND = new AzuriteAccount(
            "devstoreaccount2",
            Base64.getEncoder().encodeToString("second account, ".repeat(4).getBytes(UTF_8)));

    public static List<AzuriteAccount> listAll() {
        return List.of(FIRST, SECOND);
    }
}
