/* policy-launch's command line. It takes names and a worktree: never a command, a profile file, or
 * a flag for Nono or Pi. */
#include "launcher/git_gate.h"
#include "launcher/subcommands.h"
#include "policyguard.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: policy-launch promote [--from DIR] [--untested-nono]\n"
    "       policy-launch rollback\n"
    "       policy-launch status [--json]\n"
    "       policy-launch profile LAUNCH\n"
    "       policy-launch prove LAUNCH [--live --approve PROVIDER [--model ID]]\n"
    "       policy-launch run LAUNCH [--model ID] [--json] [--continue] [--max-time 8h]\n"
    "where LAUNCH is --provider NAME [--worktree DIR] [--core NAME] [--broker NAME]\n"
    "\n"
    "Starts the Pi coding agent in a Nono sandbox with one worktree and one model provider.\n"
    "\n"
    "  promote   install the pinned Pi, and record the node and nono that are on PATH\n"
    "  rollback  undo that, and restore any quarantined Pi extension\n"
    "  status    say whether the launcher is active, and what blocks it\n"
    "  profile   print the Nono profile of a launch, and start nothing\n"
    "  prove     try that profile in a real sandbox, with a dummy key\n"
    "  run       run Pi on the prompt from standard input; on a terminal, in its own UI\n"
    "\n"
    "  --provider NAME  lmstudio, anthropic, openai, google or openrouter; a key is read from\n"
    "                   ~/.config/policy-launch/keys/NAME (mode 0600)\n"
    "  --worktree DIR   the one folder that the agent may change (default: the present one)\n"
    "  --core NAME      what else it may read (default: agent-core)\n"
    "  --broker NAME    dev adds a shell, the system's compilers and a controlled git\n"
    "  --from DIR       take Pi from DIR/node_modules, not from npm\n"
    "\n"
    "Exit status: 0 success, 1 the run or a proof failed, 2 refused, 64 bad usage.\n";

#define LAUNCH_OPTIONS "--provider", "--worktree", "--core", "--broker"

typedef struct {
    const char *name;
    int (*run)(const request *asked);
    const char *options[9];
} subcommand;

static const subcommand subcommands[] = {
    {"promote", run_promote, {"--from", "--untested-nono"}},
    {"rollback", run_rollback, {NULL}},
    {"status", run_status, {"--json"}},
    {"profile", run_profile, {LAUNCH_OPTIONS}},
    {"prove", run_prove, {LAUNCH_OPTIONS, "--live", "--approve", "--model"}},
    {"run", run_run, {LAUNCH_OPTIONS, "--model", "--json", "--continue", "--max-time"}},
};

static _Noreturn void bad_usage(const char *problem) {
    say("%s; see policy-launch --help", problem);
    exit(EXIT_USAGE);
}

static const char **slot_of(request *asked, const char *name) {
    const struct {
        const char *name, **slot;
    } slots[] = {{"--provider", &asked->provider}, {"--worktree", &asked->worktree},
                 {"--core", &asked->core},         {"--broker", &asked->broker},
                 {"--model", &asked->model},       {"--json", &asked->json},
                 {"--continue", &asked->resume},   {"--max-time", &asked->max_time},
                 {"--live", &asked->live},         {"--approve", &asked->approve},
                 {"--from", &asked->from},         {"--untested-nono", &asked->untested_nono}};
    size_t i = 0;
    while (!equal(slots[i].name, name))
        i++;
    return slots[i].slot;
}

/* 90, 90s, 30m, 8h, 1d or 1h30m. */
static long read_duration(const char *text) {
    static const char units[] = "smhd";
    static const long unit_seconds[] = {1, 60, 3600, 86400}, longest = 365L * 86400;
    long total = 0;
    const char *at = text;
    while (*at >= '0' && *at <= '9' && total <= longest) {
        char *end;
        long count = strtol(at, &end, 10);
        const char *unit = *end ? strchr(units, *end) : units;
        if (!unit || count > longest)
            break;
        total += count * unit_seconds[unit - units];
        at = end + (*end != '\0');
    }
    if (*at || total == 0 || total > longest)
        bad_usage(format("--max-time %s is not a time such as 90s, 30m or 8h, up to a year", text));
    return total;
}

static request read_request(const subcommand *chosen, const char *const *words) {
    request asked = {0};
    while (*words) {
        const char *word = *words++, *equals = strchr(word, '=');
        const char *name = format("%.*s", (int)strcspn(word, "="), word);
        if (!among(name, chosen->options))
            bad_usage(format("%s takes no \"%s\"", chosen->name, word));
        const char **slot = slot_of(&asked, name);
        if (*slot)
            bad_usage(format("%s is given twice", name));
        bool is_flag = among(name, WORDS("--json", "--continue", "--live", "--untested-nono"));
        if (is_flag && equals)
            bad_usage(format("%s takes no value", name));
        *slot = is_flag ? name : equals ? equals + 1 : *words ? *words++ : "";
        if (!is_flag && (!**slot || **slot == '-'))
            bad_usage(format("%s needs a value", name));
    }
    if (!asked.provider)
        asked.provider = asked.approve;
    if (!asked.provider && among("--provider", chosen->options))
        bad_usage(format("%s needs --provider NAME", chosen->name));
    if (asked.max_time)
        asked.seconds = read_duration(asked.max_time);
    return asked;
}

/* Undoes what a caller can leave behind that would confuse our files or our waiting. */
static void settle_process(void) {
    int spare;
    while ((spare = open("/dev/null", O_RDWR)) >= 0 && spare <= STDERR_FILENO)
        ;
    close(spare);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

static int run_subcommand(const subcommand *chosen, const char *const *words) {
    request asked = read_request(chosen, words);
    if (chosen->run != run_status && (getuid() == 0 || geteuid() == 0))
        refuse("as root, the sandbox could read keys from other processes; run policy-launch as an "
               "ordinary user");
    settle_process();
    int status = chosen->run(&asked);
    if (fflush(stdout) != 0)
        refuse("cannot write to standard output");
    return status;
}

int main(int argc, char **argv) {
    const char *const *words = (const char *const *)argv + 1;
    if (argc < 2)
        bad_usage("a subcommand is needed");
    if (argc > 2 && equal(words[0], "--git-gate"))
        return run_git_gate(words[1], words + 2);
    if (among("--help", words) || equal(words[0], "-h"))
        return fputs(help, stdout) < 0;
    if (equal(words[0], "--version"))
        return puts("policy-launch " PG_VERSION) < 0;
    for (size_t i = 0; i < sizeof subcommands / sizeof *subcommands; i++)
        if (equal(words[0], subcommands[i].name))
            return run_subcommand(&subcommands[i], words + 1);
    bad_usage(format("there is no subcommand \"%s\"", words[0]));
}
