# Writes image_format.h. The stamp is a digest of the files that give an image its meaning, so it
# changes with any row, enum or hash, and nobody has to remember to raise a number.

file(GLOB format_sources CONFIGURE_DEPENDS runtime/policyguard.h runtime/tables/*.[ch]
     runtime/tables/own/slot.c launcher/own/slot.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${format_sources})
set(digests "")
foreach(source IN LISTS format_sources)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 23 stamp)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/configured/image_format.h
     CONTENT "#define PG_IMAGE_FORMAT \"${stamp}\"\n")
include_directories(${PROJECT_BINARY_DIR}/configured)
