/* Gathers verdicts, and turns each way in which input can be wrong into a refusal with its cause.
 */
#include "hosts/request.h"

#include <stdlib.h>

#include "core/writer.h"

enum { MAX_REASON = 256, MAX_PLACE = 32 };

void begin_request(request *r, const request_setting *setting) {
    *r = (request){.choose_policy = setting->choose_policy,
                   .policy = setting->policy,
                   .second_policy = setting->second_policy,
                   .verdicts_policy = setting->policy,
                   .world = setting->world,
                   .memory = setting->memory,
                   .began = arena_tell(setting->memory),
                   .kept = arena_tell(setting->memory),
                   .call = setting->call};
    forget_verdict(r);
    r->world->allow_time(REQUEST_MILLISECONDS);
}

void forget_verdict(request *r) {
    r->verdict =
        (pg_verdict){.decision = PG_ALLOW, .rule = "", .reason = "", .instead = "", .file = ""};
    r->tool = PG_TOOL_NAMED;
    r->input = text_of("");
}

void end_request(request *r) {
    arena_rewind(r->memory, r->began);
}

char *take(request *r, size_t size) {
    char *block = arena_take(r->memory, size);
    if (!block)
        abort();
    return block;
}

void keep_taken(request *r) {
    r->kept = arena_tell(r->memory);
}

void release_to(request *r, arena_position position) {
    assert(position >= r->began);
    arena_rewind(r->memory, position > r->kept ? position : r->kept);
}

/* Sets `*decider` to the policy that gave the verdict; among equals, the first. */
static pg_verdict ask_policies(const request *r, const pg_call *call, const pg_policy **decider) {
    size_t room = 0;
    void *scratch = arena_lend(r->memory, &room);
    room = room < PG_SCRATCH_SIZE ? room : PG_SCRATCH_SIZE;
    pg_verdict verdict = pg_judge(r->policy, call, scratch, room);
    *decider = r->policy;
    if (!r->second_policy || verdict.decision == PG_DENY)
        return verdict;
    pg_verdict second = pg_judge(r->second_policy, call, scratch, room);
    if (second.decision >= verdict.decision)
        return verdict;
    *decider = r->second_policy;
    return second;
}

void judge_input(request *r, pg_tool tool, pg_text input) {
    if (is_denied(r))
        return;
    r->call.tool = tool;
    r->call.input = input;
    const pg_policy *decider = NULL;
    pg_verdict verdict = ask_policies(r, &r->call, &decider);
    bool first = !r->input.length && r->verdict.decision == PG_ALLOW;
    if (first || verdict.decision < r->verdict.decision) {
        r->verdict = verdict;
        r->verdicts_policy = decider;
        r->tool = tool;
        r->input = input;
        keep_taken(r);
    }
}

void judge_instead(request *r, pg_tool tool, pg_text input, pg_text shown) {
    pg_decision before = r->verdict.decision;
    judge_input(r, tool, input);
    if (r->verdict.decision < before) {
        r->input = shown;
        r->verdict.offset = 0;
        r->verdict.length = shown.length;
    }
}

pg_verdict try_input(const request *r, pg_tool tool, pg_text input) {
    pg_call call = r->call;
    call.tool = tool;
    call.input = input;
    return ask_policies(r, &call, &(const pg_policy *){NULL});
}

bool refuse_with(request *r, const char *rule, const char *reason, const char *instead) {
    if (!is_denied(r)) {
        r->verdict = (pg_verdict){
            .decision = PG_DENY, .rule = rule, .reason = reason, .instead = instead, .file = ""};
        keep_taken(r);
    }
    return false;
}

static const char *sentence(request *r, const char *opening, const char *const *parts) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_REASON + 1), MAX_REASON, 0, false};
    for (put(&out, opening); *parts; parts++)
        put(&out, *parts);
    put(&out, ".");
    out.bytes[out.length] = '\0';
    return out.bytes;
}

bool refuse_malformed(request *r, const char *const *parts) {
    return refuse_with(r, "input.malformed", sentence(r, "The call is malformed: ", parts),
                       "Send the call again, complete and as valid text.");
}

bool refuse_limit(request *r, const char *reason) {
    const char *const parts[] = {reason, NULL};
    return refuse_with(r, "input.limit", sentence(r, "The call is past a limit: ", parts),
                       "Split it into smaller calls.");
}

bool refuse_opaque(request *r, const char *reason, const char *instead) {
    return refuse_with(r, "shell.opaque", reason, instead);
}

static bool refuse_json(request *r, const pg_json *json, pg_json_status status) {
    if (status == PG_JSON_LIMIT)
        return refuse_limit(r, json->error);
    if (status == PG_JSON_CUT_OFF)
        return REFUSE_MALFORMED(r, json->error);
    char place[MAX_PLACE] = {0};
    put_number(&WRITER(NO_DESCRIPTOR, place), json->error_offset + 1);
    return REFUSE_MALFORMED(r, "invalid JSON at byte ", place, " (", json->error, ")");
}

bool read_object(request *r, pg_text text, pg_json *json) {
    if (text.length > MAX_PAYLOAD)
        return refuse_limit(r, "the input is larger than 32 MiB");
    /* Even where the text is not JSON, each token has a byte of its own. */
    size_t capacity = text.length < MAX_VALUES ? text.length + 1 : MAX_VALUES;
    pg_json_value *tokens = (void *)take(r, capacity * sizeof *tokens);
    pg_json_status status = pg_json_parse(json, text.bytes, text.length, tokens, capacity);
    if (status != PG_JSON_OK)
        return refuse_json(r, json, status);
    if (pg_json_type_of(json, json->root) != PG_JSON_OBJECT)
        return REFUSE_MALFORMED(r, "the JSON is not an object");
    return true;
}

bool is_given(const pg_json *json, const pg_json_value *value) {
    return value && pg_json_type_of(json, value) != PG_JSON_NULL;
}

pg_text unescaped(request *r, const pg_json *json, const pg_json_value *string) {
    pg_text text;
    if (pg_json_plain_string(json, string, &text))
        return text;
    char *room = take(r, text.length + 1);
    return (pg_text){room, pg_json_unescape(json, string, room)};
}

static bool refuse_member(request *r, const pg_json *json, const pg_json_value *value,
                          const char *key) {
    const char *fault = "\" holds a NUL or half a surrogate pair";
    if (pg_json_type_of(json, value) != PG_JSON_STRING)
        fault = value ? "\" is not a string" : "\" is missing";
    return REFUSE_MALFORMED(r, "\"", key, fault);
}

bool read_text(request *r, const pg_json *json, const pg_json_value *value, const char *key,
               pg_text *text) {
    if (!pg_json_is_text(json, value))
        return refuse_member(r, json, value, key);
    *text = unescaped(r, json, value);
    return true;
}

bool read_folder(request *r, const pg_json *json, const pg_json_value *value, const char *key,
                 pg_text *folder) {
    pg_text text = {"", 0};
    if (is_given(json, value) && !read_text(r, json, value, key, &text))
        return false;
    if (text.length > PG_MAX_PATH)
        return refuse_limit(r, "a folder's path is longer than 4096 bytes");
    if (text.length)
        *folder = text;
    return true;
}
