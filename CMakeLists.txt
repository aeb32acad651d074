# The build tree mirrors an installation: bin/, lib/policy-guard/ and share/policy-guard/.
# docs/development.md describes the options and targets.
cmake_minimum_required(VERSION 3.22)

file(STRINGS runtime/policyguard.h version_line REGEX "define PG_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(policy-guard VERSION ${version} LANGUAGES C
        DESCRIPTION "Compiled tool-call guard and sandbox launcher for coding agents")

option(PG_QUICK "Build fast: -O1 with asserts, and no musl or link-time optimisation" OFF)
option(PG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PG_FUZZ "Also build the libFuzzer targets; needs clang and PG_SANITIZE" OFF)
option(PG_WERROR "Make the compiler's warnings errors" OFF)
set(PG_NATIVE_POLICYC policyc CACHE STRING "For a cross build: a policyc that runs here")
set(PG_LICENCES "" CACHE PATH "For a cross build: a folder with its libraries' licences")

include(cmake/Toolchain.cmake)
include(cmake/ImageFormat.cmake)

# A folder named own/ holds two files, of which a program links one: linked.c or slot.c.
function(glob_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  list(FILTER found EXCLUDE REGEX "/own/(linked|slot)\\.c$")
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

glob_sources(core_sources runtime/core/*.c runtime/tables/*.c)
glob_sources(judge_sources runtime/syntax/*.c runtime/judge/*.c)
glob_sources(store_sources runtime/store/*.c runtime/world/git.c runtime/world/clock.c)
glob_sources(guard_sources runtime/guard/*.c runtime/hosts/*.c runtime/world/*.c)
list(REMOVE_ITEM guard_sources ${store_sources})
glob_sources(base_sources base/*.c)
glob_sources(compiler_sources compiler/*.c manage/*.c runtime/hosts/hosts.c runtime/hosts/folder_records.c)
list(FILTER compiler_sources EXCLUDE REGEX "/manage/main\\.c$")
glob_sources(launch_sources launcher/*.c)

# The programs' code is in archives, so that a unit test takes only the files that it calls.
add_library(pg_core OBJECT ${core_sources})
add_library(pg_common STATIC ${store_sources} $<TARGET_OBJECTS:pg_core>)
add_library(pg_base STATIC ${base_sources})
target_link_libraries(pg_base PUBLIC pg_common ${JANSSON_ARCHIVE} ${MD_ARCHIVE})

# The compiler.
add_library(pg_compiler STATIC ${compiler_sources})
target_link_libraries(pg_compiler PUBLIC pg_base)
add_executable(policyc manage/main.c)
target_link_libraries(policyc PRIVATE pg_compiler)

include(cmake/Generate.cmake)

# The library. The shipped policy is one member of it, which the linker leaves out when an
# embedder brings tables of their own.
add_library(pg_judge OBJECT ${judge_sources} ${grammar_sources})
add_library(pg_tables OBJECT ${policy_tables})
add_dependencies(pg_judge generated)
add_dependencies(pg_tables generated)
add_library(policyguard STATIC $<TARGET_OBJECTS:pg_core> $<TARGET_OBJECTS:pg_judge>
                               $<TARGET_OBJECTS:pg_tables>)
set_target_properties(pg_core pg_judge pg_tables PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(policyguard PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A program's own policy is the shipped one, or in a blank, what `policyc build` puts in its slot.
add_library(pg_linked_policy STATIC runtime/tables/own/linked.c $<TARGET_OBJECTS:pg_tables>)

# The guard. A release compiles it a second time, for its own C library and as one program.
add_library(pg_guard STATIC EXCLUDE_FROM_ALL ${guard_sources} $<TARGET_OBJECTS:pg_judge>)
add_dependencies(pg_guard generated)
target_link_libraries(pg_guard PUBLIC pg_common)
add_executable(policy-guard runtime/tables/own/linked.c $<TARGET_OBJECTS:pg_tables>)
add_executable(blank-guard runtime/tables/own/slot.c)
if(PG_RELEASE)
  set(usual_sources ${core_sources} ${judge_sources} ${grammar_sources} ${guard_sources}
                    ${store_sources})
  # Few calls reach these. They are linked after the rest, so a usual call maps fewer pages.
  set(rare
      judge/files/.* runtime/store/.* known secret_files redact/output
      awk.* javascript perl python redis ruby sed.* sql.* script_.* regex shell_escapes main_path
      batch check explain masking given_folders mcp patch git git_state env_file secrets scan
      powershell branches copies discards find find_tests listing per_input tests filters
      secrets/variables)
  list(JOIN rare "|" rare)
  set(rare "/(${rare})\\.c$")
  set(rare_sources ${usual_sources})
  list(FILTER rare_sources INCLUDE REGEX "${rare}")
  list(FILTER usual_sources EXCLUDE REGEX "${rare}")
  add_library(pg_usual_guard OBJECT ${usual_sources})
  add_library(pg_rare_guard OBJECT ${rare_sources})
  set(guard_code pg_usual_guard pg_rare_guard)
  foreach(part IN LISTS guard_code)
    add_dependencies(${part} generated)
    target_link_libraries(${part} PUBLIC pg_guard_libc)
  endforeach()
  set_target_properties(pg_usual_guard policy-guard blank-guard
                        PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${PG_IPO})
else()
  set(guard_code pg_guard pg_guard_libc)
endif()
target_link_libraries(policy-guard PRIVATE ${guard_code})
target_link_libraries(blank-guard PRIVATE ${guard_code})

# The launcher.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(launch_sources launcher/other_systems.c)
endif()
add_library(pg_launch STATIC ${launch_sources})
target_link_libraries(pg_launch PUBLIC pg_base)
add_executable(policy-launch launcher/own/linked.c ${launch_tables})
add_dependencies(policy-launch generated)
target_link_libraries(policy-launch PRIVATE pg_launch pg_linked_policy)
add_executable(blank-launcher launcher/own/slot.c runtime/tables/own/slot.c)
target_link_libraries(blank-launcher PRIVATE pg_launch)

set_target_properties(blank-guard blank-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PG_LIB})

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(bench)
endif()
add_subdirectory(packaging)

find_package(cmocka CONFIG QUIET)
option(BUILD_TESTING "Build the tests, which need cmocka and Python 3" ${cmocka_FOUND})
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
