# Only the musl guard is held to the limit: a static GNU C library alone exceeds it.
if(PG_MUSL)
  add_project_test(package/guard_size sh -c [[wc -c <"$0" && test $(wc -c <"$0") -le 524288]]
                   ${PROJECT_BINARY_DIR}/bin/policy-guard)
endif()
