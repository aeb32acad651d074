# The benchmark's programs, in BUILD/bench. They are not installed.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(decide decide.c)
target_link_libraries(decide PRIVATE policyguard ${PG_STATIC})

# The floor and the stopwatch use the guard's C library.
foreach(program empty stopwatch)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE pg_guard_libc)
endforeach()

add_executable(scan scan.c)
target_link_libraries(scan PRIVATE policyguard ${PG_STATIC})
