# Finds the system's libraries and settles the flags that every part is compiled and linked with.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(PG_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(PG_LIB ${PROJECT_BINARY_DIR}/lib/policy-guard)
set(PG_SHARE ${PROJECT_BINARY_DIR}/share/policy-guard)

# jansson and libmd are linked statically, so that an installation needs neither.
find_path(JSMN_INCLUDE jsmn.h REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(JANSSON_INCLUDE jansson.h REQUIRED)
find_path(MD_INCLUDE sha2.h REQUIRED)
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
find_library(MD_ARCHIVE libmd.a REQUIRED)
find_program(RE2C re2c REQUIRED)
find_program(LEMON lemon REQUIRED)
file(GLOB musl_folders /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-musl* /usr/*-linux-musl/lib*)
find_file(MUSL_SPECS musl-gcc.specs PATHS ${musl_folders} /usr/lib/musl/lib /usr/local/musl/lib)

add_compile_options(-Wall -Wextra $<$<BOOL:${PG_WERROR}>:-Werror>)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE)

if(PG_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # char is unsigned on ARM, so between them the two builds test both kinds.
  add_compile_options(${sanitizers} -g -O1 -fno-omit-frame-pointer -UNDEBUG -funsigned-char)
  add_compile_definitions(PG_SANITIZE)
  add_link_options(${sanitizers})
  if(PG_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
elseif(PG_QUICK)
  add_compile_options(-O1 -UNDEBUG)
elseif(CMAKE_CROSSCOMPILING)
  # By zig, for ./dev dist. Only musl is a reason to compile the guard a second time.
  string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux PG_RELEASE)
  set(PG_IPO OFF)
else()
  set(PG_RELEASE ON)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT PG_IPO)
endif()

# The guard's C library. A process starts for each call, and starts soonest with a static musl.
add_library(pg_guard_libc INTERFACE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT PG_SANITIZE)
  set(PG_STATIC -static)
  target_compile_options(pg_guard_libc INTERFACE -fno-pie)
  target_link_options(pg_guard_libc INTERFACE -static LINKER:--gc-sections)
  if(PG_RELEASE AND CMAKE_CROSSCOMPILING)
    target_compile_options(pg_guard_libc INTERFACE --target=${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
    target_link_options(pg_guard_libc INTERFACE --target=${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
  elseif(PG_RELEASE AND MUSL_SPECS AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(pg_guard_libc INTERFACE -specs=${MUSL_SPECS} -idirafter${JSMN_INCLUDE}
                                                   -idirafter${XXHASH_INCLUDE})
    # Two segments, not four, for the kernel to map. A static musl never applies RELRO.
    target_link_options(pg_guard_libc INTERFACE -specs=${MUSL_SPECS}
                        LINKER:-z,noseparate-code,-z,norelro)
  endif()
endif()

include_directories(runtime . ${PG_GENERATED})
include_directories(SYSTEM ${JSMN_INCLUDE} ${XXHASH_INCLUDE} ${JANSSON_INCLUDE} ${MD_INCLUDE})
