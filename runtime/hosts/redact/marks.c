/* A model that has read a mark may write it back where the value was. Only the mark of a secret
 * that exists here counts, so that prose about marks can be written. */
#include "hosts/redact/redact.h"

static size_t find_opening(pg_text text, size_t at) {
    while ((at = text_find(text, at, *MARK_OPENING)) < text.length &&
           !text_begins(text_from(text, at), MARK_OPENING))
        at++;
    return at;
}

bool may_hold_mark(pg_text text) {
    return find_opening(text, 0) < text.length;
}

static bool holds_mark(const known_secrets *known, pg_text text) {
    for (size_t at = 0; (at = find_opening(text, at)) < text.length; at++) {
        pg_text rest = text_from(text, at + strlen(MARK_OPENING));
        for (const secret *s = known->secrets; s; s = s->next)
            if (text_at(rest, s->name.length) == *MARK_CLOSING &&
                text_equals(text_slice(rest, 0, s->name.length), s->name))
                return true;
    }
    return false;
}

static bool patch_adds_mark(const known_secrets *known, pg_text patch) {
    for (size_t at = 0, end = 0; at < patch.length; at = end + 1) {
        end = text_find(patch, at, '\n');
        if (patch.bytes[at] == '+' && holds_mark(known, text_slice(patch, at, end)))
            return true;
    }
    return false;
}

static void note_write(void *context, unsigned effects, pg_word path) {
    *(bool *)context |= (effects & PG_EFFECT_WRITE) && !text_begins(path.text, "/dev/");
}

static bool writes_a_file(const request *r, pg_text command) {
    static const pg_observer writes = {.effect = note_write};
    bool any = false;
    request trial = *r;
    trial.call.observer = &writes;
    trial.call.context = &any;
    try_input(&trial, PG_TOOL_SHELL, command);
    return any;
}

static bool is_writing_name(pg_text name) {
    static const pg_text verbs[] = {TEXT("write"), TEXT("edit"), TEXT("create"), TEXT("update"),
                                    TEXT("replace")};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (text_search(name, verbs[i]) < name.length)
            return true;
    return false;
}

static bool writes_mark(hook_call *hook, const known_secrets *known, tool_kind kind,
                        const pg_json *json, const pg_json_value *value) {
    request *r = &hook->request;
    pg_json_type type = pg_json_type_of(json, value);
    if (type == PG_JSON_STRING) {
        pg_text text = unescaped(r, json, value);
        if (kind == PATCHES || text_begins(text, "*** Begin Patch"))
            return patch_adds_mark(known, text);
        return holds_mark(known, text) && (kind != RUNS || writes_a_file(r, text));
    }
    if (type != PG_JSON_OBJECT && type != PG_JSON_ARRAY)
        return false;
    for (const pg_json_value *item = pg_json_first(value); item; item = pg_json_next(value, item)) {
        /* The text that an edit takes out may be a mark that is there already. */
        if (type == PG_JSON_OBJECT && text_begins(unescaped(r, json, item), "old"))
            continue;
        if (writes_mark(hook, known, kind, json,
                        type == PG_JSON_OBJECT ? pg_json_value_of(item) : item))
            return true;
    }
    return false;
}

void judge_marks(hook_call *hook, const host_tool *tool) {
    request *r = &hook->request;
    tool_kind kind = tool                               ? tool->kind
                     : is_writing_name(hook->tool_name) ? WRITES
                                                        : TOUCHES_NOTHING;
    if (is_denied(r) || !(kind == RUNS || kind == WRITES || kind == EDITS || kind == PATCHES ||
                          kind == VIEWS_OR_EDITS || kind == EDITS_BY_SUFFIX))
        return;
    pg_json json = hook->envelope;
    const pg_json_value *arguments = pg_json_get(&json, json.root, hook->host->arguments_key);
    pg_text inner =
        pg_json_is_text(&json, arguments) ? unescaped(r, &json, arguments) : text_of("");
    if (text_begins(inner, "{") && read_object(r, inner, &json))
        arguments = json.root;
    const known_secrets *known = is_denied(r) ? NULL : gather_secrets(r);
    if (known && writes_mark(hook, known, kind, &json, arguments))
        refuse_with(r, "secrets.redaction-mark",
                    "This would write a mark that policy-guard showed in place of a secret, and "
                    "the real value would be lost.",
                    "Edit only the other lines, or have the code read the variable by its name.");
}
