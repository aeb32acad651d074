/* Whether a guard could write what it keeps. Each returns why not, or NULL, and changes nothing. */
#ifndef PG_MANAGE_WRITABLE_H
#define PG_MANAGE_WRITABLE_H

const char *why_log_is_unwritable(const char *path);
const char *why_store_is_unwritable(void);

#endif
