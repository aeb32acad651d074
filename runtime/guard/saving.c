/* See saving.h. */
#include "guard/saving.h"

#include <stdlib.h>

#include "guard/masking.h"
#include "guard/workspace.h"
#include "hosts/payload.h"
#include "store/mask.h"
#include "store/saved/save.h"
#include "store/saved/tidy.h"
#include "tables/tables.h"

enum { MAX_CALL = 1024, MAX_MESSAGE = 2048, NAMED_SAVES = 3 };

/* How much of the workspace's saves is in use. */
static struct {
    size_t count, text_length;
    bool is_full;
} heard;

static pg_text keep_text(pg_text text, pg_text last) {
    if (text_equals(text, last))
        return last;
    heard.is_full |= text.length > SAVES_TEXT_ROOM - heard.text_length;
    if (heard.is_full || !text.length)
        return text_of("");
    heard.text_length += text.length;
    return (pg_text){
        memcpy(workspace.saves_text + heard.text_length - text.length, text.bytes, text.length),
        text.length};
}

void hear_save(void *context, const pg_save *save) {
    (void)context;
    pg_save last = heard.count ? workspace.saves[heard.count - 1]
                               : (pg_save){.root = TEXT(""), .path = TEXT(""), .name = TEXT("")};
    pg_save kept = {save->kind, keep_text(save->root, last.root), keep_text(save->path, last.path),
                    keep_text(save->name, last.name)};
    heard.is_full |= heard.count == MAX_SAVES;
    if (!heard.is_full)
        workspace.saves[heard.count++] = kept;
}

void begin_saving(request *r, saving *s, saving_mode mode) {
    static const pg_observer only_saves = {.save = hear_save};
    *s = (saving){.mode = mode, .saves = workspace.saves};
    heard.count = heard.text_length = 0;
    heard.is_full = false;
    r->call.saves = mode != LISTS_SAVES;
    if (!r->call.observer)
        r->call.observer = &only_saves;
    assert(r->call.observer->save == hear_save);
}

bool has_heard_saves(void) {
    return heard.count > 0;
}

static uint64_t limit_of(const pg_policy *policy) {
    return (uint64_t)policy->saved_limit_mib << 20;
}

/* Without a HOME the folder is empty, and a save fails if it needs the store. */
static saved_store user_store(request *r) {
    char *folder = take(r, PG_MAX_PATH);
    if (!find_user_store(folder))
        *folder = '\0';
    return (saved_store){folder, r->world, r->memory};
}

static const char *way_forward(save_fault fault) {
    switch (fault) {
    case SAVE_UNREADABLE:
        return "Make it readable with chmod, or leave it out of the call.";
    case SAVE_UNWRITABLE:
        return "Tell the user. Until then, rename the old file or folder within the project with "
               "mv, which needs no copy, and write the new one in a later call.";
    case SAVE_NO_GIT:
        return "Try once more. If it fails again, leave the branch, stash or staged change as it "
               "is, "
               "and tell the user.";
    case SAVE_HOLDS_STORE:
        return "Name only the other files in it.";
    case SAVE_CHANGING:
        return "Stop the program that writes to it, and try again.";
    default:
        return "Name the files literally, and fewer in each call. What is too large by itself, "
               "rename "
               "within the project with mv, which needs no copy, and tell the user that it can go.";
    }
}

static void refuse_unsaved(request *r, const save_order *order, const save_result *result) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_MESSAGE + 1), MAX_MESSAGE, 0, false};
    put(&out, "No copy could be made of what this would destroy: ");
    if (result->fault == SAVE_UNWRITABLE && !*result->path)
        put(&out, "neither XDG_STATE_HOME nor HOME gives the copies a place");
    else
        put_save_fault(&out, order, result);
    put(&out, ".");
    out.bytes[out.length] = '\0';
    r->verdict = (pg_verdict){.decision = PG_DENY,
                              .rule = "saving.incomplete",
                              .reason = out.bytes,
                              .instead = way_forward(result->fault),
                              .file = ""};
}

static pg_text stored_input(request *r) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_CALL), MAX_CALL, 0, false};
    put_masked(&out, r->policy, without_parsed_secrets(r, &(size_t){0}));
    return written(&out);
}

static pg_text label_of(const pg_save *save) {
    if (save->kind == PG_SAVE_STASH)
        return text_of("refs/stash");
    if (save->kind == PG_SAVE_REF)
        return save->name.length ? save->name : text_of("refs/heads/");
    return save->path;
}

static int compare_labels(const void *left, const void *right) {
    return compare_tree_order(label_of(left), label_of(right));
}

static size_t one_for_each_label(pg_save *saves, size_t count) {
    size_t kept = 0;
    qsort(saves, count, sizeof *saves, compare_labels);
    for (size_t i = 0; i < count; i++)
        if (!kept || compare_labels(&saves[kept - 1], &saves[i]))
            saves[kept++] = saves[i];
    return kept;
}

void finish_saving(request *r, saving *s, pg_text tool_name, bool may_run) {
    bool only_lists = s->mode == LISTS_SAVES;
    if (!heard.count || (!only_lists && !may_run))
        return;
    saved_store store = user_store(r);
    save_order order = {.project = project_of(r),
                        .tool_name = tool_name,
                        .input = stored_input(r),
                        .tool = r->tool,
                        .targets = workspace.saves,
                        .count = heard.count,
                        .policy = r->policy,
                        .most_bytes = limit_of(r->policy),
                        .dry_run = s->mode != MAKES_SAVES,
                        .only_lists = only_lists};
    save_result result = {.fault = SAVE_TOO_MANY, .count = heard.count};
    if ((heard.is_full || !save_entry(&store, &order, &result)) && !only_lists) {
        refuse_unsaved(r, &order, &result);
        return;
    }
    s->count = one_for_each_label(workspace.saves, result.count);
    s->id = result.id;
    s->bytes = result.bytes;
}

static void put_labels(writer *out, request *r, const saving *s) {
    pg_text project = project_of(r);
    for (size_t i = 0; i < s->count && i < NAMED_SAVES; i++) {
        put(out, i ? ", " : "");
        put_place(out, label_of(&s->saves[i]), project);
    }
    if (s->count > NAMED_SAVES) {
        put(out, " and ");
        put_number(out, s->count - NAMED_SAVES);
        put(out, " more");
    }
}

pg_text saving_note(request *r, const saving *s) {
    if (!s->id)
        return text_of("");
    enum { ROOM = NAMED_SAVES * PG_ESCAPED_SIZE(SHOWN_PATH_SIZE) + MAX_CALL };
    writer out = {NO_DESCRIPTOR, take(r, ROOM), ROOM, 0, false};
    put(&out, "policy-guard saved ");
    put_labels(&out, r, s);
    put(&out, " before this call. Only if something was lost by mistake: policyc restore ");
    put(&out, spell_id(s->id).text);
    return written(&out);
}

void put_saving_line(writer *out, request *r, const saving *s) {
    if (!s->count)
        return;
    put(out, s->id ? "  Saved: " : "  At risk: ");
    put_labels(out, r, s);
    put(out, s->id ? "\n  To bring it back: policyc restore " : "");
    put(out, s->id ? spell_id(s->id).text : "");
    put(out, "\n");
}

void put_saving_members(writer *out, const saving *s) {
    for (size_t i = 0; i < s->count; i++) {
        put(out, i ? "," : ",\"saves\":[");
        put_json_string(out, label_of(&s->saves[i]));
    }
    put(out, s->count ? "]" : "");
    if (s->id)
        put_json_member(out, "saved", text_of(spell_id(s->id).text));
}

void tidy_after_saving(request *r, const saving *s, writer *out) {
    if (!s->id)
        return;
    flush(out);
    saved_store store = user_store(r);
    tidy_store(&store, limit_of(r->policy), s->bytes);
}
