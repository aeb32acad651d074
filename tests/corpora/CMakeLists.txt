# Not a ctest entry: it needs outside corpora, so ./dev corpora runs it.
add_executable(corpora-shell-syntax shell_syntax.c)
target_include_directories(corpora-shell-syntax PRIVATE ..)
target_link_libraries(corpora-shell-syntax PRIVATE policyguard ${JANSSON_ARCHIVE} ${CMOCKA_LIBRARIES})
