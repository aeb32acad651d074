#!/usr/bin/env bash
# toolchain.sh TARGET: prints a folder under $PG_CACHE that holds a C compiler for one of zig's
# targets, with the libraries that the programs link and their licences. It is made on first use.
set -euo pipefail
shopt -s inherit_errexit
here=$(cd "$(dirname "$0")" && pwd)
target=$1

digest() {
  sha256sum | cut -c1-12
}

# once FOLDER FUNCTION: has the function fill a new folder, unless it did so to the end before.
once() {
  [ ! -e "$1/complete" ] || return 0
  rm -rf "$1"
  mkdir -p "$1"
  (cd "$1" && "$2") >&2
  touch "$1/complete"
}

install_zig() {
  python3 -m venv .
  bin/pip install -q --disable-pip-version-check -r "$here/requirements.txt"
}

# The sources of the libraries that a native build links. apt checks them against the release's
# signed index, which it keeps here, apart from the machine's own.
fetch_sources() {
  local release library apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list"
    -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p lists/partial
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    grep -E " $release(-security|-updates)? main$" | sort -u >sources.list ||
    { echo "dev: apt has no source for $release main, which has the libraries" && return 1; }
  "${apt[@]}" update
  for library in jansson libmd; do
    "${apt[@]}" source --download-only $library
    dpkg-source -x ${library}_*.dsc $library >/dev/null 2>&1
  done
  rm -r lists
}

# tool NAME WORD...: bin/NAME runs zig with these words first.
tool() {
  {
    echo '#!/bin/bash'
    printf 'ZIG_GLOBAL_CACHE_DIR=%q exec' "$venv/cache"
    printf ' %q' "$zig/zig" "${@:2}"
    echo ' "$@"'
  } >"bin/$1"
  chmod +x "bin/$1"
}

# archive NAME SOURCE...: the settings are what the library's own configure finds on every target.
archive() {
  local source
  mkdir "$1"
  printf '#define %s 1\n' HAVE_{STDINT,UNISTD,FCNTL,SYS_PARAM,SYS_STAT,SYS_TIME,SYS_TYPES}_H \
    HAVE_{OPEN,READ,CLOSE,GETPID,GETTIMEOFDAY,ATOMIC_BUILTINS} USE_URANDOM >"$1/config.h"
  cp "$1/config.h" "$1/jansson_private_config.h"
  for source in "${@:2}"; do
    # Without local-link.h, libmd does without symbol aliases, which Mach-O lacks.
    bin/clang -O2 -DLIBMD_LOCAL_LINK_H -include "$1/config.h" -I"$1" -Iinclude \
      -c "$source" -o "$1/$(basename "$source" .c).o"
  done
  bin/ar rcs "lib/lib$1.a" "$1"/*.o
  rm -r "$1"
}

make_toolchain() {
  local library
  mkdir bin include lib licences
  tool clang cc -target "$target" -g0
  tool ar ar
  tool ranlib ranlib
  cp /usr/include/{jsmn,xxhash,jansson_config}.h "$sources"/{jansson/src/jansson,libmd/include/sha2}.h include
  archive jansson "$sources"/jansson/src/*.c
  archive md "$sources"/libmd/src/{sha2,sha256hl}.c
  for library in "${LIBRARIES[@]}"; do cp "/usr/share/doc/$library/copyright" "licences/$library"; done
  cp "$zig/LICENSE" licences/zig
  case $target in *-linux-*) cp "$zig/lib/libc/musl/COPYRIGHT" licences/musl ;; esac
}

LIBRARIES=(libjansson-dev libjsmn-dev libmd-dev libxxhash-dev)
versions=$(dpkg-query -W "${LIBRARIES[@]}")
venv=$PG_CACHE/zig-$(digest <"$here/requirements.txt")
sources=$PG_CACHE/sources-$(digest <<<"$versions")
toolchain=$venv/$target-$(digest <<<"$versions $(cat "$0")")

once "$venv" install_zig
zig=$(echo "$venv"/lib/python*/site-packages/ziglang)
once "$sources" fetch_sources
once "$toolchain" make_toolchain
echo "$toolchain"
