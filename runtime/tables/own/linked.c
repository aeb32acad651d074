/* The policy of a program that is linked with generated C. */
#include "tables/own/own.h"

const pg_policy *pg_own_policy(void) {
    return &pg_compiled_policy;
}
