# lib/policy-guard/NAME.a holds all of a program but its tables, as plain machine code, and
# NAME.flags holds what it is linked with. `policyc build` and this build then run the same line:
#
#   CC -I share/policy-guard/include -L lib/policy-guard TABLES.c NAME.a @NAME.flags -o PROGRAM

function(publish_flags name)
  list(JOIN ARGN "\n" lines)
  file(CONFIGURE OUTPUT ${PG_LIB}/${name}.flags CONTENT "${lines}\n")
endfunction()

# `path` is within the build tree, and its last part names the target. More flags may follow.
function(add_linked_program path compiler archive tables)
  cmake_path(GET path FILENAME program)
  set(output ${PROJECT_BINARY_DIR}/${path})
  file(GLOB scripts ${PG_LIB}/*.ld)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${compiler} -I ${PG_SHARE}/include -L ${PG_LIB} ${tables} ${PG_LIB}/${archive}.a
            @${PG_LIB}/${archive}.flags ${ARGN} -o ${program}.linked
    # In one write, as policyc does it: Linux then maps the file in large blocks.
    COMMAND ${CMAKE_COMMAND} -E rm -f ${output}
    COMMAND dd if=${program}.linked of=${output} bs=16384k status=none
    COMMAND chmod 755 ${output}
    DEPENDS ${tables} ${PG_LIB}/${archive}.a ${PG_LIB}/${archive}.flags ${scripts}
    COMMENT "Linking ${program}"
    VERBATIM)
  add_custom_target(${program} ALL DEPENDS ${output})
  add_dependencies(${program} generated ${archive}-archive)
endfunction()

function(add_copied_archive name library)
  add_custom_command(
    OUTPUT ${PG_LIB}/${name}.a
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${library}> ${PG_LIB}/${name}.a
    DEPENDS ${library}
    VERBATIM)
  add_custom_target(${name}-archive ALL DEPENDS ${PG_LIB}/${name}.a)
endfunction()

# Joins INPUTS into the archive's one member by a partial link.
function(add_partial_link name compiler)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FLAGS;INPUTS")
  add_custom_command(
    OUTPUT ${PG_LIB}/${name}.a
    COMMAND ${compiler} ${arg_FLAGS} -nostdlib ${arg_INPUTS} -o ${name}.o
    COMMAND ${CMAKE_AR} rcs ${PG_LIB}/${name}.a ${name}.o
    DEPENDS ${arg_INPUTS}
    COMMENT "Linking ${name}.a"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name}-archive ALL DEPENDS ${PG_LIB}/${name}.a)
endfunction()

# Object libraries, with the members of static LIBRARIES that they use.
function(add_merged_archive name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;LIBRARIES")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_partial_link(${name} ${CMAKE_C_COMPILER} FLAGS -r INPUTS ${objects} ${arg_LIBRARIES})
  add_dependencies(${name}-archive ${arg_OBJECTS})
endfunction()

# Few calls reach these files, or they run once a process, so they are compiled for size: every
# page of the guard that the kernel maps costs start-up time.
set(rarely_run
    "readers/(awk|code|languages|redis|script.*|sed|shell_escapes|sql|sql_client)"
    "generated/(awk|backslash|javascript|perl|python|redis|ruby|sed)"
    "generated/shell_(conditions|expansions|quirks)" "common/audit_log"
    "guard/(audit|check|explain|hook|main|mask|process)"
    "hosts/(hosts|patch|paths|payload|reply|suffix_search|worktree)"
    "judge/(arithmetic|assign|braces|builtins_.*|copies|edits|find|functions|loops|output)"
    "judge/(parameter|per_input|state|wrapped)")
list(JOIN rarely_run "|" rarely_run)

# The parts of -O2 that cost the most bytes for the fewest instructions saved.
set(compact_code
    -fno-asynchronous-unwind-tables -fno-align-functions -fno-align-jumps -fno-align-loops
    -fno-tree-loop-vectorize -fno-reorder-blocks-and-partition
    --param=max-jump-thread-duplication-stmts=4
    --param=max-grow-copy-bb-insns=2 --param=max-inline-insns-single=30
    --param=max-inline-insns-auto=10)
# Most of the guard's loops run once or twice and most branches go one way, so work that is moved
# ahead of either is seldom repaid.
list(APPEND compact_code -fno-move-loop-invariants -fno-tree-pre -fno-gcse -fno-tree-ch
     -fno-if-conversion -fira-region=one --param=logical-op-non-short-circuit=0)

# The sources, optimised as one program by a GCC. CMake knows one C compiler a project and
# musl-gcc is a second, so the commands are spelled out.
function(add_optimised_archive name compiler)
  separate_arguments(user_flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  set(flags -std=c11 -O2 -DNDEBUG -flto -fno-pie -ffunction-sections ${compact_code}
            ${PG_COMPILE_FLAGS} ${user_flags})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${name}.objects)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set(object ${PROJECT_BINARY_DIR}/${name}.objects/${folder}-${stem}.o)
    get_property(source_flags SOURCE ${source} PROPERTY COMPILE_OPTIONS)
    if("${folder}/${stem}" MATCHES "^(${rarely_run})$")
      list(APPEND source_flags -Os -fno-jump-tables)
    endif()
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${compiler} ${flags} ${source_flags} -I ${PROJECT_SOURCE_DIR}/runtime
              -I ${PG_GENERATED} -idirafter ${JSMN_INCLUDE} -idirafter ${XXHASH_INCLUDE}
              -MMD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building ${folder}/${stem}.c for ${name}.a"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  # GCC keeps every function global if it, or its linker plugin, learns that a link is partial.
  add_partial_link(${name} ${compiler} INPUTS ${objects}
                   FLAGS ${flags} -flto-partition=one -fwhole-program -fno-use-linker-plugin
                         -no-pie -Wl,-r)
  add_dependencies(${name}-archive generated)
endfunction()
