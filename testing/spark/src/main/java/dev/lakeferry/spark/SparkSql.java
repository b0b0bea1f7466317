package dev.lakeferry.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Runs each line of standard input as Spark SQL, and answers with a line of JSON: its {@code rows}, or an {@code error}. */
public final class SparkSql {
    private SparkSql() {}

    /** Each argument is a setting of Spark's, as {@code key=value}. */
    public static void main(String[] args) throws IOException {
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        // Some of Delta's commands print.
        System.setOut(System.err);
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        for (String setting : args) {
            String[] pair = setting.split("=", 2);
            builder.config(pair[0], pair[1]);
        }
        SparkSession spark = builder.getOrCreate();
        ObjectMapper json = new ObjectMapper();
        BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String sql = statements.readLine(); sql != null; sql = statements.readLine()) {
            answers.println(json.writeValueAsString(answer(spark, sql)));
        }
        spark.stop();
    }

    private static Map<String, Object> answer(SparkSession spark, String sql) {
        try {
            List<String> rows = spark.sql(sql).collectAsList().stream()
                    .map(row -> row.mkString("|"))
                    .toList();
            return Map.of("rows", rows);
        } catch (Exception e) {
            return Map.of("error", e.toString());
        }
    }
}
