# What `cmake --install` lays out, and CPack's .deb and tarball of the same.
# policyc looks for ../lib and ../share beside itself, so those names are fixed and an
# installation can be moved as a whole.

install(TARGETS policyc policy-guard policy-launch DESTINATION bin)
install(TARGETS blank-guard blank-launcher DESTINATION lib/policy-guard)
install(DIRECTORY ${PG_SHARE} DESTINATION share)

# For embedders. The second include folder serves tables that they compile for their own policy.
install(FILES ../runtime/policyguard.h DESTINATION include)
install(TARGETS policyguard EXPORT policyguard DESTINATION lib
        INCLUDES DESTINATION include share/policy-guard/include)
install(EXPORT policyguard NAMESPACE policyguard:: FILE policyguard-config.cmake
        DESTINATION lib/cmake/policyguard)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(policyguard-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/policyguard-config-version.cmake
        DESTINATION lib/cmake/policyguard)
configure_file(policyguard.pc.in policyguard.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/policyguard.pc DESTINATION lib/pkgconfig)

install(DIRECTORY man/ DESTINATION share/man/man1)
install(DIRECTORY completions/bash/ DESTINATION share/bash-completion/completions)
install(DIRECTORY completions/zsh/ DESTINATION share/zsh/site-functions)
install(DIRECTORY completions/fish/ DESTINATION share/fish/vendor_completions.d)

install(FILES ../README.md ../LICENSE DESTINATION share/doc/policy-guard)
install(DIRECTORY ../docs DESTINATION share/doc/policy-guard)
# These are linked into the programs, and their licences ask that the notice go along.
set(notices share/doc/policy-guard/third-party)
if(PG_LICENCES)
  install(DIRECTORY ${PG_LICENCES}/ DESTINATION ${notices})
else()
  foreach(library libjansson-dev libjsmn-dev libmd-dev libxxhash-dev musl)
    install(FILES /usr/share/doc/${library}/copyright RENAME ${library} DESTINATION ${notices}
            OPTIONAL)
  endforeach()
endif()

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME
    ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The policy-guard authors")
set(CPACK_PACKAGE_DESCRIPTION
    "policyc compiles one reviewed policy into policy-guard, which judges each tool
call of a coding agent, and policy-launch, which starts the agent in a sandbox.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(CMAKE_CROSSCOMPILING)
  # The linker has stripped these programs, and bound them to the glibc that dist/tasks.sh names.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34)")
  set(debian_name_of_aarch64 arm64)
  set(debian_name_of_x86_64 amd64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${debian_name_of_${CMAKE_SYSTEM_PROCESSOR}})
else()
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "re2c, lemon")
include(CPack)
