<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="dev.lakeferry.operator.RedactingJsonEncoder">
      <withSequenceNumber>false</withSequenceNumber>
      <withNanoseconds>false</withNanoseconds>
      <withThreadName>false</withThreadName>
      <withContext>false</withContext>
      <withMessage>false</withMessage>
      <withArguments>false</withArguments>
      <withFormattedMessage>true</withFormattedMessage>
    </encoder>
  </appender>
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <!-- Only Lakeferry's own level can be lowered: the client would log whole Secrets. -->
  <logger name="dev.lakeferry" level="${LAKEFERRY_LOG_LEVEL:-INFO}"/>
  <root level="WARN">
    <appender-ref ref="json"/>
  </root>
</configuration>
