# Lays out share/policy-guard, then runs `policyc policy-src -o generated`. Sets policy_tables,
# launch_tables and grammar_sources to what that writes; the target `generated` makes them.

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     policy-src/* grammar/* runtime/hosts/adapters/* launcher/adapters/* examples/*)
list(FILTER shipped EXCLUDE REGEX "/node_modules/")
file(GLOB table_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     runtime/policyguard.h runtime/core/hash.h runtime/core/text.h runtime/tables/*.h
     launcher/inputs.h)
list(APPEND shipped ${table_headers})

# The list is a file so that deleting a source also counts as a change.
set(shipped_list ${PROJECT_BINARY_DIR}/shipped.txt)
set(shipped_stamp ${PROJECT_BINARY_DIR}/shipped.stamp)
list(JOIN shipped "\n" lines)
file(CONFIGURE OUTPUT ${shipped_list} CONTENT "${lines}\n" @ONLY)
add_custom_command(
  OUTPUT ${shipped_stamp}
  COMMAND ${CMAKE_COMMAND} -DLIST=${shipped_list} -DTO=${PG_SHARE} -P cmake/CopyShipped.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${shipped_stamp}
  DEPENDS ${shipped} ${shipped_list} cmake/CopyShipped.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Copying share/policy-guard"
  VERBATIM)
add_custom_target(shipped DEPENDS ${shipped_stamp})
add_dependencies(policyc shipped)

set(policy_tables ${PG_GENERATED}/policy_tables.c)
set(launch_tables ${PG_GENERATED}/launch_tables.c)
file(GLOB grammars CONFIGURE_DEPENDS grammar/*.re grammar/*.y)
foreach(grammar IN LISTS grammars)
  cmake_path(GET grammar STEM name)
  list(APPEND grammar_sources ${PG_GENERATED}/${name}.c)
  if(grammar MATCHES "\\.y$")
    list(APPEND grammar_headers ${PG_GENERATED}/${name}.h)
    # lemon's template leaves names unused.
    set_source_files_properties(${PG_GENERATED}/${name}.c PROPERTIES
                                COMPILE_OPTIONS "-Wno-unused-parameter;-Wno-unused-variable")
  endif()
endforeach()

set(generated_stamp ${PROJECT_BINARY_DIR}/generated.stamp)
add_custom_command(
  OUTPUT ${generated_stamp}
  BYPRODUCTS ${policy_tables} ${launch_tables} ${grammar_sources} ${grammar_headers}
  COMMAND ${PG_NATIVE_POLICYC} policy-src -o ${PG_GENERATED}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated_stamp}
  DEPENDS ${PG_NATIVE_POLICYC} ${shipped_stamp}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Compiling policy-src"
  VERBATIM)
add_custom_target(generated DEPENDS ${generated_stamp})
