/* The entries of a transcript in which a host itself lists the folders that the user gave it. They
 * are known by their place in the entry, so nothing that a tool printed can pass for one. The hook
 * and `policyc replay` both read them by this. */
#ifndef PG_HOSTS_FOLDER_RECORDS_H
#define PG_HOSTS_FOLDER_RECORDS_H

#include "core/json.h"
#include "core/text.h"

enum { MAX_GIVEN_FOLDERS = 64 };

/* Each folder is a string of the entry's. */
typedef struct {
    const pg_json_value *folders[MAX_GIVEN_FOLDERS];
    size_t count;
    bool replaces; /* the folders of earlier entries no longer count */
} folder_record;

/* A cheap test that spares parsing most lines. */
bool may_be_folder_record(pg_text line);

/* False if the entry is no such record. */
bool read_folder_record(const pg_json *entry, folder_record *record);

#endif
