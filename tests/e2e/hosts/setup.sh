# shellcheck shell=bash
# For the areas that start the real hosts.
e2e=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PG_CACHE=${PG_CACHE:-/var/tmp/policy-guard-cache}

# Installs the versions in package-lock.json, and says in PG_HOSTS where they are.
install_hosts() {
  # shellcheck source=tests/e2e/node.sh
  . "$e2e/node.sh"
  use_node_22 "$PG_CACHE"
  local hosts
  hosts=$PG_CACHE/hosts-$(sha256sum <"$e2e/hosts/package-lock.json" | cut -c1-12)
  if [ ! -e "$hosts/complete" ]; then
    mkdir -p "$hosts"
    cp "$e2e/hosts/package.json" "$e2e/hosts/package-lock.json" "$hosts"
    (cd "$hosts" && npm ci --no-audit --no-fund)
    touch "$hosts/complete"
  fi
  export PG_HOSTS=$hosts/node_modules/.bin
}

# run_isolated MODULE [UNITTEST'S ARGUMENT...]: in a network namespace that has only loopback.
# With no arguments, one of its classes on each core.
# shellcheck disable=SC2016
run_isolated() {
  local isolate=(unshare --net)
  [ "$(id -u)" = 0 ] || isolate+=(--map-current-user --keep-caps)
  local command=("${isolate[@]}" sh -c 'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec "$@"' sh
    env "PYTHONPATH=$e2e/..:$e2e/hosts" python3 -B -m support "$1" -v)
  if [ $# -gt 1 ]; then
    "${command[@]}" "${@:2}"
  else
    sed -n 's/^class \([A-Za-z0-9]*\)(.*TestCase):$/\1/p' "$1" | grep . | xargs -r -n 1 -P "$(nproc)" \
      sh -c 'said=$("$@" 2>&1); s=$?; printf "%s\n" "$said"; exit $s' sh "${command[@]}"
  fi
}
