/* The grants that are stored: `policyc allow --list` and `--revoke`. */
#ifndef POLICYC_GRANT_LISTING_H
#define POLICYC_GRANT_LISTING_H

#include "store/grants.h"

/* Each returns the exit status. */
int list_grants(bool as_json);
int revoke_grants(const char *id_or_all);

void remove_expired_grants(void);
void print_grant(const grant *shown);

#endif
