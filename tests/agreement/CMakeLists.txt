# Started some ten thousand times a run, so it is static where it can be, and never sanitized.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-D_XOPEN_SOURCE=700" LINK_OPTIONS "")
add_executable(agreement-stub stub.c)
target_link_options(agreement-stub PRIVATE $<$<PLATFORM_ID:Linux>:-static>)
