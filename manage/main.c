/* policyc: picks the subcommand, and answers --help and --version. */
#include "base/files.h"
#include "base/suggestion.h"
#include "manage/subcommands.h"
#include "policyguard.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *arguments, *summary;
    int (*run)(char **words);
} subcommand;

/* The first has no name: it is what remains when the first word is none of the others. */
static const subcommand subcommands[] = {
    {"", "SRC -o DIR", "Write the policy's tables, the lexers and the parser as C.", run_compile},
    {"build", "SRC -o DIR",
     "Build policy-guard and policy-launch for a policy, if all its examples hold.", run_build},
    {"init", "DIR [--launcher]", "Start a policy of your own; --launcher adds the sandbox's files.",
     run_init},
    {"diff", "OLD NEW CALLS [--json]",
     "Show the calls (batch lines; - is stdin) whose verdict would change.", run_diff},
    {"rules", "[SRC]", "Print a policy's rules as Markdown.", run_rules},
    {"install",
     "HOST... [--policy SRC] [--project [--shared]|--system] [--attended|--unattended] [--dry-run]",
     "Register a guard with claude, codex, gemini, copilot, cursor, pi, opencode, or all found.",
     run_install},
    {"uninstall", "HOST... [--project [--shared]|--system] [--dry-run]",
     "Remove that registration and nothing else.", run_uninstall},
    {"doctor", "[HOST...] [--no-start] [--json]",
     "Start each host here, without a model, and see that it runs the guard.", run_doctor},
    {"log", "[--since 24h|DATE|all] [--project DIR] [--rule RULE] [--run ID] [--json]",
     "Report what was refused, by project and rule, the runs that were guarded, and any gap.",
     run_log},
    {"why", "[ID]", "Explain the last refusal, or that one, and how to permit it.", run_why},
    {"explain", "[--cwd D] [--json] -- COMMAND",
     "Give the installed guard's answer, grants included. Nothing is run.", run_explain_installed},
    {"allow",
     "(ID | --last | --rule RULE | --root DIR) [--for 8h] | --list [--json] | --revoke (ID | all)",
     "Permit a refused call once, or a rule or a further folder in this project for a while.",
     run_allow},
    {"saved", "[--since 24h|DATE|all] [--json]", "List the copies that were saved before calls.",
     run_saved},
    {"restore", "(ID | --last | PATH...) [--to DIR] [--dry-run]",
     "Bring back what a call destroyed. What that overwrites is saved first.", run_restore},
    {"replay", "[PATH...] [--policy SRC] [--json]",
     "Show what would have been refused in Claude Code, Codex and Pi transcripts.", run_replay},
};

static void print_usage(FILE *out, const char *label, const subcommand *command) {
    fprintf(out, "%spolicyc %s%s%s\n", label, command->name, *command->name ? " " : "",
            command->arguments);
}

static void print_help(void) {
    puts("policyc compiles a policy for unattended coding agents, and puts it to work.\n\nusage:");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        print_usage(stdout, "  ", &subcommands[i]);
        printf("      %s\n", subcommands[i].summary);
    }
    puts("  policyc --help | --version\n\n"
         "A policy (SRC, OLD, NEW) is a folder with unattended-policy.json, or that file.\n"
         "Exit status: 0 success, 1 a bad policy or another failure, 64 bad usage.");
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

static bool has_output_option(char **words) {
    while (*words && strncmp(*words, "-o", 2) != 0)
        words++;
    return *words != NULL;
}

/* NULL, after complaining, for a word that looks like a mistaken subcommand and not like SRC. */
static const subcommand *find_subcommand(char **words) {
    strings names = {0};
    for (size_t i = 1; i < COUNT_OF(subcommands); i++) {
        if (strcmp(*words, subcommands[i].name) == 0)
            return &subcommands[i];
        PUSH(names, subcommands[i].name);
    }
    PUSH(names, NULL);
    const char *nearest = did_you_mean(*words, names.items);
    if (**words == '-' || path_exists(*words) || (!*nearest && has_output_option(words)))
        return &subcommands[0];
    complain("unknown subcommand \"%s\"%s", *words, *nearest ? nearest : "; see policyc --help");
    return NULL;
}

static int dispatch(char **words) {
    if (!*words) {
        complain("a subcommand or a policy is missing; see policyc --help");
        return EXIT_USAGE;
    }
    if (strcmp(*words, "--version") == 0) {
        puts("policyc " PG_VERSION);
        return 0;
    }
    const subcommand *command = find_subcommand(words);
    if (!command)
        return EXIT_USAGE;
    if (!asks_for_help(words)) {
        int status = command->run(words + (*command->name != '\0'));
        if (status == EXIT_USAGE)
            print_usage(stderr, "usage: ", command);
        return status;
    }
    if (*command->name) {
        print_usage(stdout, "usage: ", command);
        puts(command->summary);
    } else {
        print_help();
    }
    return 0;
}

int main(int argc, char **argv) {
    name_program("policyc", EXIT_FAILURE);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int status = dispatch(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cannot("write", "the output");
        status = 1;
    }
    release_all();
    return status;
}
