/* The event after a tool: its output goes back with a mark for each secret, or is withheld. An
 * output without secrets gets no objection, so the host passes on its own bytes. */
#include "hosts/redact/redact.h"

enum { MAX_REASON = 1024, MAX_NAMED = 16, EVENT_WINDOW = 1 << 20 };

/* Within a string its quotes would be escaped. */
static bool has_string(pg_text json, const char *string) {
    char bytes[64];
    writer quoted = WRITER(NO_DESCRIPTOR, bytes);
    put_json_string(&quoted, text_of(string));
    return text_search(json, written(&quoted)) < json.length;
}

const host_event *guess_output_event(pg_text payload, const host_protocol *registered) {
    pg_text start = {payload.bytes, payload.length < EVENT_WINDOW ? payload.length : EVENT_WINDOW};
    if (!registered || has_string(start, tool_event(registered)->name))
        return NULL;
    for (const host_event *event = registered->events; event->name; event++)
        if (event->output && has_string(start, event->own_key ? event->own_key : event->name))
            return event;
    return NULL;
}

static const pg_json_value *output_of(const hook_call *hook) {
    const pg_json *json = &hook->envelope;
    return hook->host ? pg_json_get(json, json->root, hook->event->output->key) : NULL;
}

/* The token after a value and all that is in it. */
static const pg_json_value *end_of(const pg_json_value *value) {
    return value + 1 + (value->type == JSMN_OBJECT || value->type == JSMN_ARRAY ? value->size : 0);
}

static bool holds_secrets(hook_call *hook, known_secrets *known, const pg_json_value *output) {
    request *r = &hook->request;
    bool any = false;
    for (const pg_json_value *token = output; token < end_of(output); token++) {
        if (token->type != JSMN_STRING)
            continue;
        arena_position start = arena_tell(r->memory);
        pg_text text = unescaped(r, &hook->envelope, token);
        for (sighting found = {0}; next_secret(known, text, found.end, &found);)
            any = true;
        release_to(r, start);
    }
    return any;
}

static const char *naming_reason(request *r, const char *opening, const known_secrets *known) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_REASON + 1), MAX_REASON, 0, false};
    pg_text named[MAX_NAMED];
    size_t count = 0;
    put(&out, opening);
    for (const secret *s = known->secrets; s && count < MAX_NAMED; s = s->next) {
        bool is_new = s->state == SEEN;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = !text_equals(named[i], s->name);
        if (is_new) {
            put(&out, count ? ", " : "");
            put_text(&out, named[count++] = s->name);
        }
    }
    put(&out, ".");
    out.bytes[out.length] = '\0';
    return out.bytes;
}

/* The folders that the user gave the host take long to find, so only a call that names a path
 * outside the project asks for them. */
static bool reaches_outside(hook_call *hook) {
    const pg_json *json = &hook->envelope;
    const pg_json_value *arguments = pg_json_get(json, json->root, hook->host->arguments_key);
    pg_text text = arguments ? pg_json_source(json, arguments) : text_of("");
    pg_text project = {0};
    for (size_t at = 1; (at = text_find(text, at, '/')) < text.length; at++) {
        pg_text before = text_slice(text, 0, at), path = text_from(text, at);
        if (text_ends(before, text_of("..")) || text_ends(before, text_of("~")) ||
            text_ends(before, text_of("HOME")))
            return true;
        if (!strchr(" \"'=", text.bytes[at - 1]) || text_begins(path, "/dev/"))
            continue;
        project = project.length ? project : project_of(&hook->request);
        if (path.length < project.length ||
            !text_equals(text_slice(path, 0, project.length), project) ||
            !strchr("/ \"'\\", text_at(path, project.length)))
            return true;
    }
    return false;
}

known_secrets *inspect_output(hook_call *hook) {
    request *r = &hook->request;
    const pg_json *json = &hook->envelope;
    const pg_json_value *output = output_of(hook);
    if (!output)
        return NULL;
    const pg_json_value *tool = pg_json_get(json, json->root, hook->host->tool_key);
    if (pg_json_is_text(json, tool))
        hook->tool_name = unescaped(r, json, tool);
    if (!is_denied(r) && reaches_outside(hook))
        find_given_folders(hook);
    known_secrets *known = is_denied(r) ? NULL : gather_secrets(r);
    if (!known || !holds_secrets(hook, known, output))
        return NULL;
    bool replaces = hook->event->output->form != CANNOT_REPLACE;
    r->verdict.rule = replaces ? RULE_REDACTED : RULE_EXPOSED;
    r->verdict.reason = naming_reason(
        r,
        replaces ? "Redacted: " : "The host gave no chance to redact, so the model saw: ", known);
    return known;
}

static void put_withheld(writer *out, const request *r) {
    put(out, "policy-guard withheld this output, as it could not search it for secrets. The call "
             "did run. ");
    put_escaped(out, text_of(r->verdict.reason), pg_escape_json);
}

/* The inside of a JSON string. */
static void put_redacted(writer *out, hook_call *hook, known_secrets *known,
                         const pg_json_value *string) {
    request *r = &hook->request;
    arena_position start = arena_tell(r->memory);
    pg_text text = unescaped(r, &hook->envelope, string);
    size_t at = 0;
    for (sighting found; next_secret(known, text, at, &found); at = found.end) {
        put_escaped(out, text_slice(text, at, found.start), pg_escape_json);
        put(out, MARK_OPENING);
        put_escaped(out, ((const secret *)found.owner)->name, pg_escape_json);
        put(out, MARK_CLOSING);
    }
    if (at)
        put_escaped(out, text_from(text, at), pg_escape_json);
    else
        put_text(out, (pg_text){hook->envelope.text + string->start,
                                (size_t)(string->end - string->start)});
    release_to(r, start);
}

/* A string that is neither a key nor the "type" by which a host tells shapes apart. */
static bool is_content(const pg_json *json, const pg_json_value *token) {
    const char *after = json->text + token->end + 1;
    after += token->type == JSMN_STRING ? strspn(after, " \t\r\n") : 0;
    return token->type == JSMN_STRING && *after != ':' && !pg_json_equals(json, token - 1, "type");
}

/* The output's own JSON, with its strings changed. Without `known` they are withheld. */
static void put_in_shape(writer *out, hook_call *hook, known_secrets *known,
                         const pg_json_value *output) {
    const pg_json *json = &hook->envelope;
    pg_text source = pg_json_source(json, output);
    const char *at = source.bytes;
    for (const pg_json_value *token = output; token < end_of(output); token++) {
        if (token->type != JSMN_STRING || (!known && !is_content(json, token)))
            continue;
        put_text(out, (pg_text){at, (size_t)(json->text + token->start - at)});
        at = json->text + token->end;
        if (known)
            put_redacted(out, hook, known, token);
        else if (token->end > token->start)
            put_withheld(out, &hook->request);
    }
    put_text(out, (pg_text){at, (size_t)(source.bytes + source.length - at)});
}

static void put_as_text(writer *out, hook_call *hook, known_secrets *known,
                        const pg_json_value *output) {
    const pg_json *json = &hook->envelope;
    const char *key = hook->event->output->text_key;
    const pg_json_value *inner = key ? pg_json_get(json, output, key) : NULL;
    output = inner ? inner : output;
    const char *separator = "";
    for (const pg_json_value *token = output; output && token < end_of(output); token++) {
        if (is_content(json, token)) {
            put(out, separator);
            put_redacted(out, hook, known, token);
            separator = "\\n";
        }
    }
}

void put_output_reply(writer *out, hook_call *hook, known_secrets *known) {
    const request *r = &hook->request;
    const host_output *protocol = hook->event->output;
    const pg_json_value *output = output_of(hook);
    bool in_shape = output && protocol->form == REPLACES_JSON;
    const char *shape = hook->event->replies->no_objection;
    if (known || is_denied(r))
        shape = known || in_shape ? protocol->reply : hook->event->replies->deny;
    for (const char *slot = NULL; (slot = strchr(shape, MESSAGE_SLOT)); shape = slot + 1) {
        put_text(out, (pg_text){shape, (size_t)(slot - shape)});
        if (in_shape)
            put_in_shape(out, hook, known, output);
        else if (!known)
            put_withheld(out, r);
        else if (protocol->form == REPLACES_TEXT)
            put_as_text(out, hook, known, output);
        else
            put_escaped(out, text_of(r->verdict.reason), pg_escape_json);
    }
    put(out, shape);
    put(out, "\n");
}
