# The build links a Java runtime from the JDK in this image.
ARG BUILD_BASE=eclipse-temurin:25-jdk-noble
# The distribution needs a POSIX shell, coreutils, glibc with the locale C.UTF-8, and libstdc++.
ARG BASE=ubuntu:noble

FROM maven:3.10-eclipse-temurin-25 AS maven
FROM node:26-slim AS node

FROM ${BUILD_BASE} AS build
COPY --from=maven /usr/share/maven /opt/maven
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/maven/bin:/opt/node/bin:${PATH}
# Node.js needs this library, which the base lacks.
RUN apt-get update && apt-get install --yes --no-install-recommends libatomic1
WORKDIR /source
COPY . .
RUN ./dev build

FROM ${BASE}
COPY --from=build /source/target/dist /opt/lakeferry
ENV PATH=/opt/lakeferry/bin:${PATH}
# The worker writes only to /tmp, and the operator nowhere.
USER 65532:65532
ENTRYPOINT ["/opt/lakeferry/bin/lakeferry"]
