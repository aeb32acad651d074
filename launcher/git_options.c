/* Reads a git command line by a program table, and refuses whatever the table does not list. */
#include "core/text.h"
#include "launcher/git_gate.h"
#include "tables/tables.h"
#include <string.h>

typedef struct {
    const pg_policy *policy;
    uint32_t command;
    const char *const *rest;
    git_call *call;
} reader;

static const char *unlisted(const reader *in, const char *option) {
    return format("git %s: the option %s is not permitted in this sandbox (options must be spelled "
                  "in full)",
                  in->call->subcommand, option);
}

/* Takes one option. `attached` is what follows it in its word, or NULL; a flag leaves that alone.
 */
static const char *read_option(reader *in, const char *name, const char **attached) {
    const pg_key *key = pg_find_key(in->policy, KEY_OPTION, in->command, text_of(name));
    if (!key)
        return unlisted(in, name);
    bool is_long = name[1] == '-', optional = pg_option_of(key).flags & OPTION_ATTACHED;
    const char *value = NULL;
    if (pg_option_of(key).role != ROLE_FLAG) {
        value = *attached || optional ? *attached : *in->rest;
        if (!value && !optional)
            return format("git %s: %s needs a value", in->call->subcommand, name);
        in->rest += !*attached && !optional;
        *attached = NULL;
    }
    push_string(&in->call->options,
                value ? format("%s%s%s", name, is_long ? "=" : "", value) : name);
    if (!is_long && equal(value, ""))
        push_string(&in->call->options, "");
    return NULL;
}

static const char *read_long_option(reader *in, const char *word) {
    size_t length = strcspn(word, "=");
    const char *attached = word[length] ? word + length + 1 : NULL;
    const char *fault = read_option(in, format("%.*s", (int)length, word), &attached);
    return fault || !attached ? fault : unlisted(in, word);
}

static const char *read_short_options(reader *in, const char *word) {
    if (!word[1 + strspn(word + 1, "0123456789")]) /* git log -3 */
        return read_long_option(in, format("--max-count=%s", word + 1));
    for (const char *letter = word + 1, *attached; letter; letter = attached) {
        attached = letter[1] ? letter + 1 : NULL;
        const char *fault = read_option(in, format("-%c", *letter), &attached);
        if (fault)
            return fault;
    }
    return NULL;
}

static const char *read_operand(reader *in, const char *word) {
    const pg_policy *policy = in->policy;
    if (policy->forms[policy->commands[in->command].forms].role_count == 0)
        return format("git %s may only list in this sandbox, so it takes no \"%s\"",
                      in->call->subcommand, word);
    /* Even after "--": `git blame -- FILE REVISION` reads its last word as an option. */
    if (word[0] == '-')
        return format("git %s: write the path %s as ./%s", in->call->subcommand, word, word);
    push_string(&in->call->operands, word);
    return NULL;
}

static const char *read_arguments(reader *in) {
    const char *fault = NULL;
    while (!fault && *in->rest) {
        const char *word = *in->rest++;
        if (in->call->before_dashes != SIZE_MAX || word[0] != '-' || !word[1])
            fault = read_operand(in, word);
        else if (equal(word, "--"))
            in->call->before_dashes = in->call->operands.count;
        else
            fault = word[1] == '-' ? read_long_option(in, word) : read_short_options(in, word);
    }
    return fault;
}

/* Returns the words from the subcommand on. The guard's own questions come with two settings that
 * the real git has anyway. */
static const char *const *read_leading_options(const char *const *words, git_call *call) {
    for (;; words++) {
        if (equal(*words, "-C") && words[1])
            push_string(&call->folders, *++words);
        else if (equal(*words, "-c") &&
                 is_among(words[1], WORDS("core.fsmonitor=false", "core.hooksPath=/dev/null")))
            words++;
        else if (equal(*words, "--literal-pathspecs"))
            call->literal_pathspecs = true;
        else if (!is_among(*words, WORDS("-P", "--no-pager", "--no-optional-locks")))
            return words;
    }
}

const char *read_git_call(const pg_policy *policy, const char *const *words, git_call *call) {
    *call = (git_call){.before_dashes = SIZE_MAX};
    words = read_leading_options(words, call);
    if (!*words)
        return "git needs a subcommand";
    call->subcommand = equal(*words, "--version") ? "version" : *words;
    const pg_key *key = pg_find_key(policy, KEY_PROGRAM, 0, text_of("git-gate"));
    if (key)
        key = pg_find_key(policy, KEY_SUBCOMMAND, key->target, text_of(call->subcommand));
    if (!key)
        return format("git %s is not permitted in this sandbox; you can use status, diff, log, "
                      "show, add, mv, rm, commit and restore --staged, on this branch",
                      *words);
    return read_arguments(&(reader){policy, key->target, words + 1, call});
}

bool has_option(const git_call *call, const char *const *spellings) {
    EACH (option, call->options.items)
        if (is_among(option, spellings))
            return true;
    return false;
}
