/* The library's entry: checks a call, and hands it to the part that knows its tool. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

void *pg_take(judge *j, size_t size) {
    return take(j, size);
}

static void refuse_nul(judge *j, pg_text text) {
    if (text.length && memchr(text.bytes, '\0', text.length))
        pg_stop(j, RULE_MALFORMED, "The call holds a NUL byte.");
}

static value checked_input(judge *j, pg_text text) {
    if (text.length > PG_MAX_COMMAND)
        pg_stop_at_limit(j, "The command is longer than 1 MiB.");
    refuse_nul(j, text);
    return pg_value(as_value(text).text, text.length);
}

static value tool_path(judge *j, value path) {
    if (path.length == 0)
        pg_stop(j, RULE_MALFORMED, "The path is empty.");
    if (path.length > PG_MAX_PATH)
        pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
    if (IS(path, "~") || STARTS(path, "~/"))
        return pg_concat(j, pg_variable(j, LITERAL("HOME")), after(path, 1));
    return path;
}

static void judge_search(judge *j, value input) {
    value glob = checked_input(j, j->call->glob);
    word_list globs = {0};
    if (glob.length)
        pg_expand_braces(j, glob, &globs);
    pg_judge_tool_search(j, tool_path(j, input.length ? input : LITERAL(".")), &globs);
}

static void judge_tool(judge *j, value input) {
    switch (j->call->tool) {
    case PG_TOOL_READ:
        pg_judge_argument(j, ROLE_READ, tool_path(j, input));
        break;
    case PG_TOOL_WRITE:
        pg_judge_write(j, tool_path(j, input), PG_LOSS_CONTENTS, PATH_FOLLOW);
        break;
    case PG_TOOL_EDIT:
        pg_judge_edit(j, tool_path(j, input), PG_LOSS_CONTENTS);
        break;
    case PG_TOOL_DELETE:
        pg_judge_argument(j, ROLE_DELETE, tool_path(j, input));
        break;
    case PG_TOOL_SEARCH:
        judge_search(j, input);
        break;
    case PG_TOOL_FETCH:
        pg_judge_url(j, input);
        break;
    case PG_TOOL_NAMED:
        if (!pg_judge_name(j, j->policy->tools, input))
            pg_apply_default(j);
        break;
    default:
        pg_stop(j, RULE_MALFORMED, "The call names no known kind of tool.");
    }
}

static void judge_command(judge *j) {
    pg_text input = j->call->input;
    if (input.length > PG_MAX_COMMAND)
        pg_stop_at_limit(j, "The command is longer than 1 MiB.");
    value source = pg_terminated(j, as_value(input));
    sh_script script = pg_parse_shell(source.text, source.length, 0, &j->budget.memory);
    if (script.status != PARSE_OK) {
        refuse_nul(j, input);
        pg_check_parse_limits(j, script.status);
        j->ruling.offset = script.error_offset;
        j->ruling.end = script.error_offset + 1;
        pg_stop(j, RULE_SYNTAX, script.error);
    }
    pg_walk_call(j, script.commands);
}

static void judge_tool_call(judge *j) {
    scope hits;
    pg_open_scope(j, &hits);
    judge_tool(j, checked_input(j, j->call->input));
    pg_close_scope(j, &hits);
}

static void judge_call(judge *j) {
    pg_enter_start_folder(j);
    if (j->call->tool == PG_TOOL_SHELL)
        judge_command(j);
    else
        judge_tool_call(j);
}

/* Apart from pg_judge, so that the judge is no local of the function that is jumped back into. */
static void judge_until_done(judge *j) {
    sigjmp_buf done;
    j->budget.done = &done;
    if (!sigsetjmp(done, 0))
        judge_call(j);
    j->budget.done = NULL;
}

/* It stays a function of this name in the guard, where the benchmark counts its instructions. */
__attribute__((used, noinline)) pg_verdict pg_judge(const pg_policy *policy, const pg_call *call,
                                                    void *scratch, size_t size) {
    judge j = {.policy = policy,
               .call = call,
               .budget = {.memory = arena_open(scratch, scratch ? size : 0), .steps = BASE_STEPS},
               .around.io = {.input = with_flags(UNKNOWN_VALUE, VALUE_TERMINAL), .shown = true}};
    if (call->input.length <= PG_MAX_COMMAND)
        j.budget.steps += (long)call->input.length * STEPS_PER_BYTE;
    j.budget.pressed_below = j.budget.steps - STEPS_AT_EASE;
    judge_until_done(&j);
    pg_verdict verdict = pg_verdict_so_far(&j);
    pg_name_matched_path(&j, &verdict);
    arena_close(&j.budget.memory);
    return verdict;
}

bool pg_can_be_granted(const pg_policy *policy, const char *rule) {
    for (const pg_rule *row = policy->rules; row < policy->rules + policy->rule_count; row++)
        if (row->is_grantable && strcmp(policy->prose + row->id, rule) == 0)
            return true;
    return false;
}

const char *pg_decision_name(pg_decision decision) {
    if (decision == PG_ALLOW)
        return "allow";
    return decision == PG_ASK ? "ask" : "deny";
}

pg_audit pg_policy_audit(const pg_policy *policy) {
    return (pg_audit)policy->audit;
}

const char *pg_policy_digest(const pg_policy *policy) {
    return policy->prose + policy->digest;
}
