# shellcheck shell=sh
# Sets java_home to a Java 25 or later, or fails and says what to install. Reads each candidate's
# release file, since starting a JVM to ask would double the start-up time.

is_java_25() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] &&
    grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

# find_java [RUNTIME] prefers the directory RUNTIME, because a start-up cache fits only the runtime that recorded it.
find_java() {
  if [ -d "${1:-}" ]; then
    java_home=$1
    return 0
  fi
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
  for java_home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_java_25 "$java_home"; then
      return 0
    fi
  done
  echo "Lakeferry needs Java 25 or later, and found none. Install a JDK 25 (such as Eclipse Temurin," \
    "or the package openjdk-25-jdk-headless) and set JAVA_HOME to its directory." >&2
  return 2
}
