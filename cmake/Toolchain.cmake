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
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PG_LIB})

# jansson and libmd are linked statically, so that an installation needs neither.
find_path(JSMN_INCLUDE jsmn.h REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(JANSSON_INCLUDE jansson.h REQUIRED)
find_path(MD_INCLUDE sha2.h REQUIRED)
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
find_library(MD_ARCHIVE libmd.a REQUIRED)
find_program(RE2C re2c REQUIRED)
find_program(LEMON lemon REQUIRED)
find_program(MUSL_GCC musl-gcc)

set(PG_COMPILE_FLAGS -Wall -Wextra -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE)
set(PG_LINK_FLAGS -std=c11 -O2)
set(PG_GUARD_LINK_FLAGS ${PG_LINK_FLAGS})

if(PG_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  list(APPEND PG_COMPILE_FLAGS ${sanitizers} -g -O1 -fno-omit-frame-pointer -UNDEBUG)
  # As on ARM, so that the tests also run the code that an x86 release leaves out.
  list(APPEND PG_COMPILE_FLAGS -U__SSE2__ -funsigned-char)
  list(APPEND PG_LINK_FLAGS ${sanitizers})
  list(APPEND PG_GUARD_LINK_FLAGS ${sanitizers})
  add_link_options(${sanitizers})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(PG_STATIC -static)
  list(APPEND PG_GUARD_LINK_FLAGS -static -fno-pie -Wl,--gc-sections)
  if(NOT PG_QUICK)
    set(PG_TUNED ON)
  endif()
endif()

if(PG_TUNED AND MUSL_GCC)
  set(PG_MUSL ON)
endif()

add_compile_options(${PG_COMPILE_FLAGS})
include_directories(runtime . ${PG_GENERATED})
include_directories(SYSTEM ${JSMN_INCLUDE} ${XXHASH_INCLUDE} ${JANSSON_INCLUDE} ${MD_INCLUDE})
