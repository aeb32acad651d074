# shellcheck shell=bash
# ./dev dist. This machine's own packages hold build/, which is what the tests and benchmarks run.
# zig compiles the others, on Debian. Nothing is published.

DIST=build-dist
PLATFORMS=(linux-x64 linux-arm64 darwin-x64 darwin-arm64)

# cross_build PLATFORM: into a new folder, through ccache. Warnings are errors, as in CI.
cross_build() {
  local system processor target toolchain
  if ! command -v apt-get >/dev/null; then
    echo "dev: $1 can be cross-compiled only on Debian; name this machine's own platform" >&2
    return 1
  fi
  # The oldest systems that have closefrom (glibc) and mkfifoat (macOS).
  case $1 in
    linux-x64) system=Linux processor=x86_64 target=x86_64-linux-gnu.2.34 ;;
    linux-arm64) system=Linux processor=aarch64 target=aarch64-linux-gnu.2.34 ;;
    darwin-x64) system=Darwin processor=x86_64 target=x86_64-macos.13.0 ;;
    darwin-arm64) system=Darwin processor=arm64 target=aarch64-macos.13.0 ;;
  esac
  export ZIG_LOCAL_CACHE_DIR=$PWD/$DIST/$1/zig-cache
  toolchain=$(packaging/dist/toolchain.sh $target)
  rm -rf "${DIST:?}/$1"
  CI=true CCACHE_DEPEND=1 build "$DIST/$1" -DBUILD_TESTING=OFF \
    -DCMAKE_SYSTEM_NAME=$system -DCMAKE_SYSTEM_PROCESSOR=$processor \
    -DCMAKE_C_COMPILER="$toolchain/bin/clang" -DCMAKE_AR="$toolchain/bin/ar" \
    -DCMAKE_RANLIB="$toolchain/bin/ranlib" -DCMAKE_INSTALL_NAME_TOOL=false \
    -DCMAKE_EXE_LINKER_FLAGS=-s -DCMAKE_PREFIX_PATH="$toolchain" \
    -DPG_LICENCES="$toolchain/licences" -DPG_NATIVE_POLICYC="$PWD/build/bin/policyc"
}

run_dist() {
  local platform own builds=()
  [ $# -gt 0 ] || set -- "${PLATFORMS[@]}"
  for platform; do
    case " ${PLATFORMS[*]} " in
      *" $platform "*) ;;
      *) echo "dev: unknown platform $platform; choose from ${PLATFORMS[*]}" >&2 && return 64 ;;
    esac
  done
  own=$(node -p 'process.platform + "-" + process.arch')
  build build
  for platform; do
    if [ "$platform" = "$own" ]; then
      builds+=("$platform=build")
    else
      cross_build "$platform"
      builds+=("$platform=$DIST/$platform")
    fi
  done
  step Packing
  rm -rf $DIST/packages
  python3 packaging/dist/pack.py $DIST/packages "${builds[@]}"
  ls $DIST/packages/*
}
