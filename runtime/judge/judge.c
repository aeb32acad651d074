/* The library's entry: checks a call, hands it to the part that knows its tool, and words the
 * verdict. A limit or a final denial jumps back here from any depth; nothing needs undoing. */
#include "judge/disk/paths.h"
#include "judge/programs/program.h"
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
    return pg_value(adopt(j, text).text, text.length);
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
    pg_judge_search(j, tool_path(j, input.length ? input : LITERAL(".")), globs.items, globs.count);
}

static void judge_tool(judge *j, value input) {
    switch (j->call->tool) {
    case PG_TOOL_READ:
        pg_judge_argument(j, ROLE_READ, tool_path(j, input));
        break;
    case PG_TOOL_WRITE:
        pg_judge_path(j, tool_path(j, input), PG_EFFECT_WRITE, PATH_FOLLOW);
        break;
    case PG_TOOL_EDIT:
        pg_judge_path(j, tool_path(j, input), PG_EFFECT_READ | PG_EFFECT_WRITE, PATH_FOLLOW);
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
    value source = adopt(j, input);
    sh_script script = pg_parse_shell(source.text, source.length, 0, &j->memory);
    if (script.status != PARSE_OK) {
        refuse_nul(j, input);
        pg_check_parse_limits(j, script.status);
        j->offset = script.error_offset;
        j->end = script.error_offset + 1;
        pg_stop(j, RULE_SYNTAX, script.error);
    }
    pg_walk_call(j, script.commands);
}

APART void judge_tool_call(judge *j) {
    scope hits;
    open_scope(j, &hits);
    judge_tool(j, checked_input(j, j->call->input));
    close_scope(j, &hits);
}

APART void judge_call(judge *j) {
    pg_enter_start_folder(j);
    if (j->call->tool == PG_TOOL_SHELL)
        judge_command(j);
    else
        judge_tool_call(j);
}

static pg_verdict word_verdict(const judge *j) {
    if (!j->rule)
        return (pg_verdict){PG_ALLOW, "", "", "", "", 0, 0, 0};
    const pg_rule *rule = &j->policy->rules[j->rule];
    const char *prose = j->policy->prose;
    size_t end = j->end < j->call->input.length ? j->end : j->call->input.length;
    size_t offset = j->offset < end ? j->offset : end;
    return (pg_verdict){.decision = (pg_decision)rule->decision,
                        .rule = prose + rule->id,
                        .reason = j->reason ? j->reason : prose + rule->reason,
                        .instead = prose + rule->instead,
                        .file = prose + rule->file,
                        .line = rule->line,
                        .offset = offset,
                        .length = end - offset};
}

/* Apart from pg_judge, so that the judge is no local of the function that is jumped back into. */
static void judge_until_done(judge *j) {
    if (!sigsetjmp(j->done, 0))
        judge_call(j);
}

/* It stays a function of this name in the guard, where the benchmark counts its instructions. */
__attribute__((used, noinline)) pg_verdict pg_judge(const pg_policy *policy, const pg_call *call,
                                                    void *scratch, size_t size) {
    judge j;
    clear(&j, offsetof(judge, places.resolved));
    j.policy = policy;
    j.call = call;
    j.steps = BASE_STEPS;
    j.io.input = with_flags(UNKNOWN_VALUE, VALUE_TERMINAL);
    j.io.shown = true;
    /* The last block stays free, as the padding of whatever text comes last. */
    size_t unaligned = (0 - (uintptr_t)scratch) % 8;
    if (scratch && size > unaligned + BLOCK) {
        j.memory = arena_open(scratch, size - BLOCK);
        j.kept = j.memory.next;
    }
    if (call->input.length <= PG_MAX_COMMAND)
        j.steps += (long)call->input.length * STEPS_PER_BYTE;
    judge_until_done(&j);
    return word_verdict(&j);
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
