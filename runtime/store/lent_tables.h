/* The tables that an installed guard keeps in a file, so that another scope's can judge by them. */
#ifndef PG_STORE_LENT_TABLES_H
#define PG_STORE_LENT_TABLES_H

#include "tables/tables.h"

/* Starts zeroed. */
typedef struct {
    void *bytes;
    size_t size;
    pg_policy policy;
} lent_tables;

/* Unusable: damaged, unreadable, or from another release. */
typedef enum { NO_TABLES, UNUSABLE_TABLES, MAPPED_TABLES } tables_state;

/* Gives up what `tables` held before, unless there is no such file. */
tables_state map_tables(lent_tables *tables, const char *path);

#endif
