# shellcheck shell=bash
# use_node_22 CACHE: puts a Node that the agents accept first on PATH. Debian's is too old, so
# unless PATH has one already, it is conda-forge's.
use_node_22() {
  local prefix=$1/node
  if node -e 'const [a, b] = process.versions.node.split(".").map(Number);
              process.exit(a > 22 || (a === 22 && b >= 19) ? 0 : 1)' 2>/dev/null; then
    return
  fi
  if [ ! -x "$prefix/bin/node" ]; then
    command -v micromamba >/dev/null || {
      echo "These tests need Node 22.19 or later on PATH, or micromamba to install it." >&2
      return 1
    }
    micromamba create --yes --quiet --prefix "$prefix" \
      --override-channels --channel conda-forge nodejs=22.22.3
  fi
  export PATH=$prefix/bin:$PATH
}
