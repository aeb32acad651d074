/* policy-guard: picks the subcommand. Every process runs one, so nothing here is set up ahead. */
#include <unistd.h>

#include "guard/guard.h"
#include "tables/own/own.h"

static const char help[] =
    "policy-guard judges a coding agent's tool calls by the policy compiled into it.\n"
    "\n"
    "usage:\n"
    "  policy-guard check [--cwd D] [--worktree D] [--json] -- COMMAND\n"
    "      Judge a shell command. Nothing is run.\n"
    "  policy-guard explain [--cwd D] [--worktree D] [--json] -- COMMAND\n"
    "      Also show the offending words, and what it would run and touch.\n"
    "  policy-guard batch [--matches]\n"
    "      Answer each JSON line on standard input; --matches lists every rule that matched.\n"
    "  policy-guard hook [HOST] [--attended] [--lines] [--dry-run]\n"
    "      Answer a host's pre-tool hook: claude, codex, gemini, copilot, cursor, pi or opencode.\n"
    "      --attended  pass an ask on to the user, where the host can\n"
    "      --lines     answer one payload a line, until the input ends\n"
    "      --dry-run   answer as batch does, and log nothing\n"
    "  policy-guard --help | --version\n"
    "\n"
    "With no arguments and piped input, it acts as hook.\n"
    "Exit status of check and explain: 0 allow, 2 deny, 3 ask, 64 bad usage.\n";

static const struct {
    const char *name;
    int (*run)(char **words);
} subcommands[] = {
    {"hook", run_hook}, {"check", run_check}, {"explain", run_explain}, {"batch", run_batch}};

static int print(const char *const *parts) {
    char bytes[256];
    writer out = WRITER(STDOUT_FILENO, bytes);
    for (; *parts; parts++)
        put(&out, *parts);
    return finish(&out, 0);
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

#ifdef __SANITIZE_ADDRESS__
/* The guard keeps nothing on the heap, and a search of its workspace for pointers takes 0.1 s. */
int __lsan_is_turned_off(void) {
    return 1;
}
#endif

int main(int argc, char **argv) {
    char **words = argv + (argc > 0);
    refuse_on_fatal_signals();
    if (!pg_own_policy())
        return complain(EXIT_DENY, PG_BLANK_MESSAGE, NULL);
    if (!*words && isatty(STDIN_FILENO))
        return complain(EXIT_USAGE, "a subcommand is missing", NULL);
    if (!*words)
        return run_hook(words);
    if (asks_for_help(words))
        return print((const char *const[]){help, NULL});
    if (strcmp(*words, "hook") != 0)
        allow_interruption();
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(*words, subcommands[i].name) == 0)
            return subcommands[i].run(words + 1);
    if (strcmp(*words, "--version") != 0)
        return complain(EXIT_USAGE, "unknown subcommand", *words);
    return print((const char *const[]){"policy-guard ", PG_VERSION, " (policy ",
                                       pg_policy_digest(pg_own_policy()), ")\n", NULL});
}
