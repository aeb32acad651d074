# The build tree mirrors an installation: bin/, lib/policy-guard/ and share/policy-guard/.
# docs/development.md describes the options and targets.
cmake_minimum_required(VERSION 3.22)

file(STRINGS runtime/policyguard.h version_line REGEX "define PG_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(policy-guard VERSION ${version} LANGUAGES C
        DESCRIPTION "Compiled tool-call guard and sandbox launcher for coding agents")

option(PG_QUICK "Skip musl and link-time optimisation, for fast rebuilds" OFF)
option(PG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Archives.cmake)

function(glob_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

glob_sources(common_sources runtime/core/*.c runtime/store/audit_log.c)
list(FILTER common_sources EXCLUDE REGEX "/path\\.c$")
glob_sources(base_sources base/*.c runtime/core/path.c)
glob_sources(compiler_sources compiler/*.c manage/*.c)
list(FILTER compiler_sources EXCLUDE REGEX "/manage/main\\.c$")
glob_sources(library_sources runtime/syntax/*.c runtime/judge/*.c runtime/core/path.c)
glob_sources(guard_sources runtime/guard/*.c runtime/hosts/*.c runtime/world/*.c runtime/store/*.c)
list(FILTER guard_sources EXCLUDE REGEX "/audit_log\\.c$")
glob_sources(launch_sources launcher/*.c)

add_library(pg_common OBJECT ${common_sources})
add_library(pg_base OBJECT ${base_sources})

# The compiler. All but its main is an archive, for unit tests to link.
add_library(pg_compiler STATIC ${compiler_sources} $<TARGET_OBJECTS:pg_base>
                               $<TARGET_OBJECTS:pg_common>)
target_link_libraries(pg_compiler PUBLIC ${JANSSON_ARCHIVE} ${MD_ARCHIVE})
add_executable(policyc manage/main.c)
target_link_libraries(policyc PRIVATE pg_compiler)

include(cmake/Generate.cmake)

# The library. The shipped policy is one member of it, which the linker leaves out when an
# embedder brings tables of their own.
add_library(pg_judge OBJECT ${library_sources} ${grammar_sources})
add_library(policyguard STATIC $<TARGET_OBJECTS:pg_judge> ${policy_tables})
set_target_properties(pg_judge policyguard PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(policyguard PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(pg_judge generated)
add_dependencies(policyguard generated)

# The guard.
add_library(pg_guard STATIC ${guard_sources} $<TARGET_OBJECTS:pg_common> $<TARGET_OBJECTS:pg_judge>)
set(whole_guard ${guard_sources} ${common_sources} ${library_sources} ${grammar_sources})
if(PG_TUNED AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  add_optimised_archive(guard ${CMAKE_C_COMPILER} ${whole_guard})
else()
  add_copied_archive(guard pg_guard)
endif()
publish_flags(guard ${PG_GUARD_LINK_FLAGS})
if(PG_MUSL)
  add_optimised_archive(guard-musl ${MUSL_GCC} ${whole_guard})
  configure_file(cmake/guard-musl.ld ${PG_LIB} COPYONLY)
  configure_file(cmake/hot-functions.ld ${PG_LIB} COPYONLY)
  publish_flags(guard-musl ${PG_GUARD_LINK_FLAGS} -Wl,-T,guard-musl.ld -Wl,--strip-all)
  set(guard_recipe ${MUSL_GCC} guard-musl ${policy_tables})
  # valgrind reads the symbols only of a program that has an initialised variable, such as optind.
  set(keep_symbols -Wl,--strip-debug -Wl,-u,optind)
else()
  set(guard_recipe ${CMAKE_C_COMPILER} guard ${policy_tables})
endif()
add_linked_program(bin/policy-guard ${guard_recipe})
add_linked_program(bench/policy-guard-with-symbols ${guard_recipe} ${keep_symbols})

# The launcher.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(launch_sources launcher/other_systems.c)
endif()
add_library(pg_launch OBJECT ${launch_sources})
add_merged_archive(launch OBJECTS pg_launch pg_base pg_common
                   LIBRARIES ${JANSSON_ARCHIVE} ${MD_ARCHIVE})
publish_flags(launch ${PG_LINK_FLAGS})
add_linked_program(bin/policy-launch ${CMAKE_C_COMPILER} launch "${policy_tables};${launch_tables}")

add_subdirectory(bench)
add_subdirectory(packaging)

find_package(cmocka CONFIG QUIET)
option(BUILD_TESTING "Build the tests, which need cmocka and Python 3" ${cmocka_FOUND})
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
