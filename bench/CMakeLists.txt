# The benchmark's three programs, in BUILD/bench. They are not installed.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(decide decide.c)
target_link_libraries(decide PRIVATE policyguard ${PG_STATIC})

# The floor and the stopwatch use the guard's C library, and none of its link layout.
foreach(program empty stopwatch)
  if(PG_MUSL)
    add_custom_command(
      OUTPUT ${program}
      COMMAND ${MUSL_GCC} -std=c11 -O2 -static ${PG_COMPILE_FLAGS}
              ${CMAKE_CURRENT_SOURCE_DIR}/${program}.c -o ${program}
      DEPENDS ${program}.c clock.h
      VERBATIM)
    add_custom_target(musl-${program} ALL DEPENDS ${program})
  else()
    add_executable(${program} ${program}.c)
    target_link_options(${program} PRIVATE ${PG_STATIC})
  endif()
endforeach()
