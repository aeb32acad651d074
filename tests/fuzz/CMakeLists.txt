# The libFuzzer targets, fuzz-NAME. tests/e2e/fuzz/run configures a clang build that links them;
# any other build only compiles them.
option(PG_FUZZ "Link the libFuzzer targets; needs clang and PG_SANITIZE" OFF)

add_library(fuzz_shared OBJECT fuzz.c)
foreach(name shell sql script hook policy)
  if(PG_FUZZ)
    add_executable(fuzz-${name} ${name}.c)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}.c)
  endif()
  target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR})
endforeach()

foreach(name shell sql script)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_shared policyguard)
endforeach()
target_link_libraries(fuzz-hook PRIVATE pg_guard pg_linked_policy ${JANSSON_ARCHIVE})
target_link_libraries(fuzz-policy PRIVATE pg_compiler)
