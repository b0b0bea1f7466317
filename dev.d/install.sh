# shellcheck shell=bash
# Installs the programs that are missing. Sourced by ./dev, in the top directory of the checkout.

node_version=26
azurite_version=3.38.0
kubernetes_packages=(kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4)
kubernetes_programs=(kube-apiserver kube-controller-manager kubectl helm)
polars_version=0.26.2
x86_libraries=/usr/x86_64-linux-gnu

# Looks where the test kit's Tools does.
have() {
  command -v "$1" >/dev/null || [[ -x .dev/bin/$1 || -x /usr/sbin/$1 ]] ||
    compgen -G "/usr/lib/postgresql/*/bin/$1" >/dev/null
}

apt_install() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo --non-interactive)
  if ! have apt-get || ! "${as_root[@]}" true 2>/dev/null; then
    fail "install $*, then run this again. On Debian or Ubuntu: sudo apt-get install $*"
  fi
  say "installing $* with apt"
  "${as_root[@]}" apt-get update -qq
  # Packages ask policy-rc.d before they start a service. A policy that is already there is left alone.
  "${as_root[@]}" bash -s -- "$@" >&2 <<'SCRIPT'
policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
  trap 'rm -f "$policy"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
fi
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" </dev/null
SCRIPT
}

# need_debian PROGRAM PACKAGE
need_debian() {
  have "$1" || apt_install "$2"
}

# add_program NAME COMMAND... writes .dev/bin/NAME. COMMAND may name the directory .dev as $dev.
add_program() {
  local file=.dev/bin/$1
  shift
  mkdir -p .dev/bin
  cat >"$file" <<SCRIPT
#!/bin/sh
dev=\$(dirname "\$(readlink -f "\$0")")/..
exec $* "\$@"
SCRIPT
  chmod +x "$file"
}

need_node() {
  if ! have npm || (($(node --print 'parseInt(process.versions.node)') < node_version)); then
    fail "install Node.js $node_version or later, with npm. Azurite runs on it."
  fi
}

# npm_install DIRECTORY PACKAGE
npm_install() {
  mkdir -p "$1"
  npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error "$2" >&2
}

need_azurite() {
  have azurite-blob && return
  need_node
  say "installing Azurite $azurite_version with npm"
  npm_install .dev/azurite "azurite@$azurite_version"
  mkdir -p .dev/bin
  ln -sf ../azurite/node_modules/.bin/azurite-blob .dev/bin/
}

need_postgres() {
  need_debian initdb postgresql
  need_debian psql postgresql-client
  need_debian openssl openssl
}

# conda_install NAME [OPTION...] PACKAGE... creates the environment .dev/NAME.
conda_install() {
  local prefix=$PWD/.dev/$1
  shift
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

need_kubernetes() {
  need_debian etcd etcd-server
  need_debian openssl openssl

  local program missing=() emulator=
  for program in "${kubernetes_programs[@]}"; do
    have "$program" || missing+=("$program")
  done
  ((${#missing[@]} > 0)) || return 0
  have micromamba ||
    fail "install micromamba, which fetches ${missing[*]} from conda-forge, or put them on the PATH yourself."

  say "installing ${kubernetes_packages[*]} with micromamba"
  if [[ $(uname -m) == x86_64 ]]; then
    conda_install kubernetes "${kubernetes_packages[@]}"
  elif ! conda_install kubernetes "${kubernetes_packages[@]}" 2>/dev/null; then
    say "found no build for $(uname -m); taking the one for x86-64, to run under QEMU"
    need_debian qemu-x86_64-static qemu-user-static
    [[ -d $x86_libraries/lib ]] || apt_install libc6-amd64-cross
    conda_install kubernetes --platform linux-64 "${kubernetes_packages[@]}"
    emulator="qemu-x86_64-static -L $x86_libraries"
  fi
  for program in "${missing[@]}"; do
    add_program "$program" "$emulator" "\"\$dev/kubernetes/bin/$program\""
  done
}

# A benchmark peer that cannot be installed is reported as not run.
need_peers() {
  have polars-node || install_polars || say "cannot install Polars; the benchmarks run without it"
  have pyarrow-python || install_pyarrow || say "cannot install pyarrow; the benchmarks run without it"
}

install_polars() {
  need_node
  say "installing nodejs-polars $polars_version with npm"
  # npm succeeds even if the package has no native library for this architecture.
  npm_install .dev/polars "nodejs-polars@$polars_version" &&
    NODE_PATH=.dev/polars/node_modules node --eval 'require("nodejs-polars")' &&
    add_program polars-node env "NODE_PATH=\"\$dev/polars/node_modules\"" node
}

install_pyarrow() {
  say "installing pyarrow with micromamba"
  conda_install pyarrow pyarrow && add_program pyarrow-python "\"\$dev/pyarrow/bin/python\""
}

need_spark() {
  mvn -B -q -pl testing/spark compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/class-path
  mkdir -p .dev/spark
  cp -r testing/spark/target/{classes,class-path} .dev/spark
  add_program spark-lines env SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost "$JAVA_HOME/bin/java" \
    --add-opens=java.base/{java.lang,java.lang.invoke,java.net,java.nio,java.util,sun.nio.ch,sun.util.calendar}=ALL-UNNAMED \
    "\${SPARK_JAVA_OPTS:-}" -cp "\"\$dev/spark/classes:\$(cat \"\$dev/spark/class-path\")\"" dev.lakeferry.spark.SparkSql
}

need_everything() {
  need_debian shellcheck shellcheck
  need_azurite
  need_postgres
  need_debian pgbouncer pgbouncer
  need_kubernetes
  need_spark
  need_debian promtool prometheus
  need_debian lua5.1 lua5.1
  need_debian runc runc
}
