/* See reworded.h. The judge stops looking once it has refused, so one round may not find all. */
#include "hosts/reworded.h"

#include "core/writer.h"

enum { MAX_EDITS = 16, MAX_ROUNDS = 4 };

typedef struct {
    pg_omission all[MAX_EDITS]; /* by their offsets */
    size_t count;
    writer texts;
} edits;

static void hear_omission(void *context, const pg_omission *offered) {
    edits *e = context;
    size_t place = 0;
    for (; place < e->count && e->all[place].offset <= offered->offset; place++)
        if (e->all[place].offset == offered->offset &&
            text_equals(e->all[place].text, offered->text))
            return;
    size_t start = e->texts.length;
    put_text(&e->texts, offered->text);
    if (e->count == MAX_EDITS || e->texts.failed)
        return;
    memmove(e->all + place + 1, e->all + place, (e->count++ - place) * sizeof *e->all);
    e->all[place] =
        (pg_omission){offered->offset, offered->length, text_from(written(&e->texts), start)};
}

/* Empty if the edits overlap or the result is too long. */
static pg_text edited(request *r, pg_text command, const edits *e) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_REWORDED), MAX_REWORDED, 0, false};
    size_t done = 0;
    for (const pg_omission *edit = e->all; edit < e->all + e->count; edit++) {
        if (edit->offset < done || edit->offset + edit->length > command.length)
            return text_of("");
        put_text(&out, text_slice(command, done, edit->offset));
        put_text(&out, edit->text);
        done = edit->offset + edit->length;
    }
    put_text(&out, text_from(command, done));
    return out.failed ? text_of("") : written(&out);
}

pg_text without_secret_files(request *r) {
    static const pg_observer observer = {.omission = hear_omission};
    if (r->tool != PG_TOOL_SHELL || *r->verdict.origin || r->input.length > MAX_REWORDED ||
        !text_begins(text_of(r->verdict.rule), "secrets."))
        return text_of("");
    pg_text command = r->input;
    for (int round = 0; round < MAX_ROUNDS && command.length; round++) {
        char texts[MAX_REWORDED];
        edits heard = {.texts = WRITER(NO_DESCRIPTOR, texts)};
        request trial = *r;
        trial.call.observer = &observer;
        trial.call.context = &heard;
        if (try_input(&trial, PG_TOOL_SHELL, command).decision == PG_ALLOW)
            return round ? command : text_of("");
        command = heard.count ? edited(r, command, &heard) : text_of("");
    }
    return text_of("");
}
