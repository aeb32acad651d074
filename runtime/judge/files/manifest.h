/* A package.json. */
#ifndef PG_MANIFEST_H
#define PG_MANIFEST_H

#include "core/json.h"
#include "judge/files/files.h"

typedef struct {
    code_file *file;
    pg_json json; /* without a root if the file is missing or no JSON */
} manifest;

manifest pg_read_manifest(judge *j, code_file *file);
value pg_manifest_text(judge *j, const manifest *from, const pg_json_value *string); /* or empty */

static inline const pg_json_value *manifest_member(const manifest *from, const char *key) {
    return pg_json_get(&from->json, from->json.root, key);
}

#endif
