/* policy-guard: picks the subcommand, and hands it the policy, which no other file names. */
#include <unistd.h>

#include "guard/guard.h"
#include "guard/scopes.h"
#include "tables/own/own.h"

static const char help[] =
    "policy-guard judges a coding agent's tool calls by the policy compiled into it.\n"
    "\n"
    "usage:\n"
    "  policy-guard check [--cwd D] [--worktree D] [--root D]... [--json] [--save] -- COMMAND\n"
    "      Judge a shell command. Nothing is run.\n"
    "  policy-guard explain [--cwd D] [--worktree D] [--root D]... [--json] [--save] [--grants] -- "
    "COMMAND\n"
    "      Also show the offending words, and what it would run and touch.\n"
    "      --grants    answer as the hook would, with the user's grants, and spend none\n"
    "  policy-guard batch [--matches] [--save]\n"
    "      Answer each JSON line on standard input; --matches lists every rule that matched.\n"
    "      --save      on all three: save what the call would destroy, and answer as the hook\n"
    "  policy-guard hook [HOST] [--attended] [--lines] [--dry-run]\n"
    "      Answer a host's tool hooks: claude, codex, gemini, copilot, cursor, pi or opencode.\n"
    "      --attended  pass an ask on to the user, where the host can\n"
    "      --lines     answer one payload a line, until the input ends\n"
    "      --dry-run   answer as batch does, and log and save nothing\n"
    "  policy-guard --help | --version\n"
    "\n"
    "With no arguments and piped input, it acts as hook.\n"
    "Exit status of check and explain: 0 allow, 2 deny, 3 ask, 64 bad usage.\n";

typedef struct {
    const char *name;
    int (*run)(const request_setting *setting, const guard_options *options);
    unsigned takes;
    int usage_status; /* a hook that is wrongly registered must still refuse */
} subcommand;

enum {
    CHECK_TAKES = TAKES_CWD | TAKES_WORKTREE | TAKES_ROOT | TAKES_JSON | TAKES_SAVE | TAKES_COMMAND
};

static const subcommand subcommands[] = {
    {"hook", run_hook, TAKES_HOST | TAKES_ATTENDED | TAKES_LINES | TAKES_DRY_RUN, EXIT_DENY},
    {"check", run_check, CHECK_TAKES, EXIT_USAGE},
    {"explain", run_explain, CHECK_TAKES | TAKES_GRANTS, EXIT_USAGE},
    {"batch", run_batch, TAKES_MATCHES | TAKES_SAVE, EXIT_USAGE}};

static int print(const char *const *parts) {
    char bytes[256];
    writer out = WRITER(STDOUT_FILENO, bytes);
    for (; *parts; parts++)
        put(&out, *parts);
    return finish(&out, 0);
}

static int run_bare(const request_setting *setting, const guard_options *options) {
    if (!options->version)
        return complain(EXIT_USAGE, "a subcommand is missing", NULL);
    const pg_policy *second = setting->second_policy;
    return print((const char *const[]){"policy-guard ", PG_VERSION, " (policy ",
                                       pg_policy_digest(setting->policy), second ? " and " : "",
                                       second ? pg_policy_digest(second) : "", ")\n", NULL});
}

static int run(const subcommand *chosen, const request_setting *setting, int argc, char **argv) {
    guard_options options;
    int named = *chosen->name != '\0';
    if (!read_options(argc - named, argv + named, chosen->takes, chosen->usage_status, &options))
        return chosen->usage_status;
    options.program = argv[0];
    if (options.help)
        return print((const char *const[]){help, NULL});
    return chosen->run(setting, &options);
}

#ifdef PG_SANITIZE
/* The guard keeps nothing on the heap, and a search of its workspace for pointers takes 0.1 s. */
int __lsan_is_turned_off(void) {
    return 1;
}
#endif

int main(int argc, char **argv) {
    static const subcommand bare = {"", run_bare, TAKES_VERSION, EXIT_USAGE};
    refuse_on_fatal_signals();
    if (!pg_own_policy())
        return complain(EXIT_DENY, PG_BLANK_MESSAGE, NULL);
    request_setting setting = open_setting(pg_own_policy());
    setting.choose_policy = argc ? policy_chooser_of(argv[0]) : NULL;
    if (argc && !take_launched_tables(&setting, argv[0]))
        return complain(EXIT_DENY, "the installed tables are unusable; run `policyc install`",
                        NULL);
    if (argc < 2 && !isatty(STDIN_FILENO))
        return run_hook(&setting, &(guard_options){.program = argc ? argv[0] : ""});
    if (argc < 2 || argv[1][0] == '-')
        return run(&bare, &setting, argc, argv);
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(argv[1], subcommands[i].name) == 0)
            return run(&subcommands[i], &setting, argc, argv);
    return complain(EXIT_USAGE, "unknown subcommand", argv[1]);
}
