/* The advice that fits one command. */
#ifndef PG_HOSTS_REWORDED_H
#define PG_HOSTS_REWORDED_H

#include "hosts/request.h"

enum { MAX_REWORDED = 2048 };

/* The refused command with its secret files left out, if that is allowed; else an empty text. */
pg_text without_secret_files(request *r);

#endif
