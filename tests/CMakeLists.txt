# tests/AREA/NAME_test.c is a cmocka program and tests/AREA/test_NAME.py a unittest module; each
# is the ctest entry AREA/NAME_test or AREA/test_NAME. An area may add a CMakeLists.txt of its own.

find_package(cmocka CONFIG REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(test_environment
    PG_BIN=${PROJECT_BINARY_DIR}/bin
    PG_SANITIZE=$<BOOL:${PG_SANITIZE}>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}
    PYTHONDONTWRITEBYTECODE=1)

function(add_project_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 600)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER unit_tests EXCLUDE REGEX "^launcher/")
endif()
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH area)
  add_executable(${area}-${name} ${source})
  target_include_directories(${area}-${name} PRIVATE . ${PROJECT_SOURCE_DIR})
  if(area STREQUAL "compiler")
    target_link_libraries(${area}-${name} PRIVATE pg_compiler)
  elseif(area STREQUAL "launcher")
    target_link_libraries(${area}-${name} PRIVATE pg_launch pg_linked_policy)
  elseif(area STREQUAL "guard")
    target_link_libraries(${area}-${name} PRIVATE pg_guard pg_linked_policy)
  endif()
  target_link_libraries(${area}-${name} PRIVATE policyguard pg_common ${JANSSON_ARCHIVE}
                                                ${MD_ARCHIVE} ${CMOCKA_LIBRARIES} pthread)
  add_project_test(${area}/${name} ${area}-${name})
endforeach()

file(GLOB program_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER program_tests EXCLUDE REGEX "^launcher/|^stored/test_launcher|^grants/test_machine")
endif()
foreach(module IN LISTS program_tests)
  cmake_path(REMOVE_EXTENSION module OUTPUT_VARIABLE name)
  add_project_test(${name} Python3::Interpreter -m support tests/${module})
endforeach()

file(GLOB area_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area_list IN LISTS area_lists)
  cmake_path(GET area_list PARENT_PATH area)
  add_subdirectory(${area})
endforeach()
