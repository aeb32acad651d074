/* policy-launch's command line. It takes names and a worktree: never a command, a profile file, or
 * a flag for Nono or the agent. */
#include "base/complaints.h"
#include "base/options.h"
#include "launcher/git_gate.h"
#include "launcher/inside.h"
#include "launcher/subcommands.h"
#include "policyguard.h"
#include "tables/own/own.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: policy-launch promote [--agent NAME] [--provider NAME] [--from DIR] [--untested-nono]\n"
    "       policy-launch rollback\n"
    "       policy-launch status [--agent NAME] [--json]\n"
    "       policy-launch profile LAUNCH\n"
    "       policy-launch prove LAUNCH [--live --approve PROVIDER [--model ID]]\n"
    "       policy-launch run LAUNCH [--model ID] [--json] [--continue] [--max-time 8h] "
    "[--instructions FILE]\n"
    "       policy-launch report [--worktree DIR] [--run ID] [--json]\n"
    "       policy-launch undo [--worktree DIR] [--run ID]\n"
    "where LAUNCH is [--agent NAME] --provider NAME [--worktree DIR] [--core NAME] [--broker NAME] "
    "[--registry NAME]... [--env-file FILE]...\n"
    "\n"
    "Starts a coding agent in a Nono sandbox with one worktree and one model provider.\n"
    "\n"
    "  promote   install the pinned agent, and record the node and nono that are on PATH\n"
    "  rollback  undo that, and restore any quarantined extension\n"
    "  status    say whether the launcher is active, and what blocks it\n"
    "  profile   print the Nono profile of a launch, and start nothing\n"
    "  prove     try that profile in a real sandbox, with a dummy key\n"
    "  run       run the agent on the prompt from standard input\n"
    "  report    tell what the worktree's live or last run did, and what was refused\n"
    "  undo      put the worktree back as that run found it; its work stays recoverable\n"
    "\n"
    "  --agent NAME         pi (the default), claude or codex; the last two always have a shell,\n"
    "                       need no --provider, and take API keys only\n"
    "  --provider NAME      lmstudio, anthropic, openai, google or openrouter; a key is read from\n"
    "                       ~/.config/policy-launch/keys/NAME (mode 0600), where promote saves\n"
    "                       the provider's usual variable\n"
    "  --worktree DIR       the one folder that the agent may change (default: the present one)\n"
    "  --core NAME          what else it may read (default: agent-core)\n"
    "  --broker NAME        dev adds a shell, the system's compilers and git\n"
    "  --registry NAME      npm or pypi, for GET alone; a GET can still carry data out\n"
    "  --env-file FILE      a secret file of the worktree that the agent's programs may read\n"
    "  --instructions FILE  text for the model, such as AGENTS.md\n"
    "  --from DIR           take the agent from DIR/node_modules, not from npm\n"
    "\n"
    "Exit status: 0 success, 1 the run or a proof failed, 2 refused, 64 bad usage.\n";

#define LAUNCH_OPTIONS                                                                             \
    "--agent", "--provider", "--worktree", "--core", "--broker", "--registry", "--env-file"

enum { MAX_OPTIONS = 12 };

typedef struct {
    const char *name;
    int (*run)(const request *asked);
    const char *options[MAX_OPTIONS + 1]; /* ends with NULL */
} subcommand;

static const subcommand subcommands[] = {
    {"promote", run_promote, {"--agent", "--provider", "--from", "--untested-nono"}},
    {"rollback", run_rollback, {NULL}},
    {"status", run_status, {"--agent", "--json"}},
    {"profile", run_profile, {LAUNCH_OPTIONS}},
    {"prove", run_prove, {LAUNCH_OPTIONS, "--live", "--approve", "--model"}},
    {"run",
     run_run,
     {LAUNCH_OPTIONS, "--model", "--json", "--continue", "--max-time", "--instructions"}},
    {"report", run_report, {"--worktree", "--run", "--json"}},
    {"undo", run_undo, {"--worktree", "--run"}},
};

static _Noreturn void bad_usage(const char *problem) {
    say("%s; see policy-launch --help", problem);
    exit(EXIT_USAGE);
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

static request read_request(const subcommand *chosen, char **words) {
    request asked = {0};
    const option all[] = {{"--agent", .value = &asked.agent},
                          {"--registry", .values = &asked.registries},
                          {"--env-file", .values = &asked.env_files},
                          {"--instructions", .value = &asked.instructions},
                          {"--provider", .value = &asked.provider},
                          {"--worktree", .value = &asked.worktree},
                          {"--core", .value = &asked.core},
                          {"--broker", .value = &asked.broker},
                          {"--model", .value = &asked.model},
                          {"--max-time", .value = &asked.max_time},
                          {"--approve", .value = &asked.approve},
                          {"--run", .value = &asked.run},
                          {"--from", .value = &asked.from},
                          {"--json", .flag = &asked.json},
                          {"--continue", .flag = &asked.resume},
                          {"--live", .flag = &asked.live},
                          {"--untested-nono", .flag = &asked.untested_nono}};
    VECTOR(option) accepted = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (is_among(all[i].name, chosen->options))
            PUSH(accepted, all[i]);
    PUSH(accepted, (option){0});
    if (!read_arguments(words, accepted.items, 0, 0, &(strings){0}))
        bad_usage(format("%s was not run", chosen->name));
    /* No value may reach Nono or the agent as a flag. */
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].value && *all[i].value && starts_with(*all[i].value, "-"))
            bad_usage(format("%s needs a value", all[i].name));
    if (!asked.provider)
        asked.provider = asked.approve;
    if (!asked.provider && is_among("--core", chosen->options) &&
        !field(find_agent(asked.agent)->file, "providers"))
        bad_usage(format("%s needs --provider NAME", chosen->name));
    if (asked.max_time)
        asked.seconds = read_duration(asked.max_time);
    return asked;
}

/* Undoes what a caller can leave behind that would confuse our files or our waiting. */
static void reset_process(void) {
    int spare; /* fills any closed standard stream, so that no file of ours takes its number */
    while ((spare = open("/dev/null", O_RDWR)) >= 0 && spare <= STDERR_FILENO)
        ;
    close(spare);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

static int run_subcommand(const subcommand *chosen, char **words) {
    request asked = read_request(chosen, words);
    if (chosen->run != run_status && (getuid() == 0 || geteuid() == 0))
        refuse("as root, the sandbox could read keys from other processes; run policy-launch as an "
               "ordinary user");
    reset_process();
    int status = chosen->run(&asked);
    if (fflush(stdout) != 0)
        refuse("cannot write to standard output");
    return status;
}

int main(int argc, char **argv) {
    name_program("policy-launch", EXIT_REFUSED);
    if (!pg_own_policy())
        refuse(PG_BLANK_MESSAGE);
    const char *const *words = (const char *const *)argv + 1;
    if (argc < 2)
        bad_usage("a subcommand is needed");
    if (argc > 2 && equal(words[0], "--git-gate"))
        return run_git_gate(words[1], words + 2);
    if (argc > 2 && equal(words[0], "--inside"))
        start_inside(words + 1);
    if (is_among("--help", words) || equal(words[0], "-h"))
        return fputs(help, stdout) < 0;
    if (equal(words[0], "--version"))
        return puts("policy-launch " PG_VERSION) < 0;
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (equal(words[0], subcommands[i].name))
            return run_subcommand(&subcommands[i], argv + 2);
    bad_usage(format("there is no subcommand \"%s\"", words[0]));
}
