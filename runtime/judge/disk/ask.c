/* The one place where the judge asks the world. It remembers the answers. */
#include "core/hash.h"
#include "judge/disk/disk.h"

enum { MAX_REMEMBERED = 1024 }; /* so that a bucket's list stays short */

typedef struct answer {
    struct answer *next;
    value path;
    probed found;
} answer;

static probed probe(judge *j, value path) {
    char name[PG_MAX_PATH], target[PG_MAX_PATH];
    if (path.length >= sizeof name)
        return (probed){.missing = true};
    memcpy(name, path.text, path.length);
    name[path.length] = '\0';
    long length = j->call->probe(j->call->context, name, target, sizeof target);
    if (length <= 0)
        return (probed){.missing = length < 0};
    return (probed){
        .link = pg_terminated(j, (value){target, smaller((uint32_t)length, PG_MAX_PATH), 0})};
}

probed pg_probe_path(judge *j, value path) {
    assert(path.length > 0 && path.text[0] == '/');
    if (!j->call->probe)
        return (probed){.missing = true};
    answer **bucket = &j->disk.answers[pg_hash_text(as_text(path), 0) % ANSWER_BUCKETS];
    for (const answer *known = *bucket; known; known = known->next)
        if (same_text(known->path, path))
            return known->found;
    probed found = probe(j, path);
    if (j->disk.answer_count < MAX_REMEMBERED) {
        answer *added = take(j, sizeof *added);
        *added = (answer){*bucket, pg_terminated(j, path), found};
        keep(j);
        *bucket = added;
        j->disk.answer_count++;
    }
    return found;
}
