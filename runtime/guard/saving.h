/* Between the verdict and the reply: saves what the judge said that the call would destroy. */
#ifndef PG_GUARD_SAVING_H
#define PG_GUARD_SAVING_H

#include "core/writer.h"
#include "hosts/request.h"
#include "store/saved/store.h"

typedef enum {
    LISTS_SAVES,     /* the verdict is that without a copy */
    REHEARSES_SAVES, /* the verdict is that with one, but nothing is written */
    MAKES_SAVES
} saving_mode;

typedef struct {
    saving_mode mode;
    const pg_save *saves; /* those that hold anything, by label */
    size_t count;
    entry_id id; /* 0 unless an entry was made */
    uint64_t bytes;
} saving;

/* The observer's `save`. It keeps one list, for the request that is being judged. */
void hear_save(void *context, const pg_save *save);

/* Before the request is judged. An observer that it already has must name hear_save. */
void begin_saving(request *r, saving *s, saving_mode mode);

/* Whether the judge has named anything to save. */
bool has_heard_saves(void);

/* After it is judged. Where a copy is needed and cannot be made, the verdict becomes a refusal.
 * `may_run`: it is allowed, or a person may yet allow it. */
void finish_saving(request *r, saving *s, pg_text tool_name, bool may_run);

/* What was saved and how to get it back, in a sentence or two; empty if no entry was made. */
pg_text saving_note(request *r, const saving *s);

/* That note, or else what would be saved, as a line for `check`; or nothing. */
void put_saving_line(writer *out, request *r, const saving *s);

/* ,"saves":[...] and ,"saved":"ID", each unless it is empty. */
void put_saving_members(writer *out, const saving *s);

/* After the reply, so that the call does not depend on it. `out` is flushed first. */
void tidy_after_saving(request *r, const saving *s, writer *out);

#endif
