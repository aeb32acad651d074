/* One table of options, read by getopt_long; see options.h. */
#include "guard/options.h"

#include <getopt.h>

#include "guard/guard.h"

enum { OPERAND = 1, LACKS_ARGUMENT = ':', HELP = 'h' };

/* Past the values that getopt_long returns of itself. */
#define CODE(taken) ((taken) << 8)

static const struct option long_options[] = {
    {"cwd", required_argument, NULL, CODE(TAKES_CWD)},
    {"worktree", required_argument, NULL, CODE(TAKES_WORKTREE)},
    {"root", required_argument, NULL, CODE(TAKES_ROOT)},
    {"grants", no_argument, NULL, CODE(TAKES_GRANTS)},
    {"json", no_argument, NULL, CODE(TAKES_JSON)},
    {"matches", no_argument, NULL, CODE(TAKES_MATCHES)},
    {"attended", no_argument, NULL, CODE(TAKES_ATTENDED)},
    {"lines", no_argument, NULL, CODE(TAKES_LINES)},
    {"dry-run", no_argument, NULL, CODE(TAKES_DRY_RUN)},
    {"save", no_argument, NULL, CODE(TAKES_SAVE)},
    {"version", no_argument, NULL, CODE(TAKES_VERSION)},
    {"help", no_argument, NULL, HELP},
    {0}};

/* This and the next two return the fault, or NULL. */
static const char *set_folder(const char **folder, const char *value) {
    if (*folder)
        return "repeated option";
    if (!*value || strcmp(value, "--") == 0)
        return "a folder must follow";
    *folder = value;
    return NULL;
}

static const char *set_host(guard_options *options, unsigned takes, const char *name) {
    if (!(takes & TAKES_HOST) || options->host)
        return "unexpected argument";
    options->host = host_named(name);
    return options->host ? NULL : "unknown host";
}

static const char *set_option(guard_options *options, unsigned takes, int code) {
    if (code == LACKS_ARGUMENT)
        return "a folder must follow";
    switch ((unsigned)code & CODE(takes)) {
    case CODE(TAKES_CWD):
        return set_folder(&options->cwd, optarg);
    case CODE(TAKES_WORKTREE):
        return set_folder(&options->worktree, optarg);
    case CODE(TAKES_ROOT):
        if (options->root_count == COUNT_OF(options->roots))
            return "too many roots at";
        return set_folder(&options->roots[options->root_count++], optarg);
    case CODE(TAKES_GRANTS):
        options->grants = true;
        return NULL;
    case CODE(TAKES_JSON):
        options->json = true;
        return NULL;
    case CODE(TAKES_MATCHES):
        options->matches = true;
        return NULL;
    case CODE(TAKES_ATTENDED):
        options->attended = true;
        return NULL;
    case CODE(TAKES_LINES):
        options->lines = true;
        return NULL;
    case CODE(TAKES_DRY_RUN):
        options->dry_run = true;
        return NULL;
    case CODE(TAKES_SAVE):
        options->save = true;
        return NULL;
    case CODE(TAKES_VERSION):
        options->version = true;
        return NULL;
    default:
        return "unknown option";
    }
}

static bool fail(int status, const char *problem, const char *word) {
    complain(status, problem, word);
    return false;
}

bool read_options(int argc, char **argv, unsigned takes, int usage_status, guard_options *options) {
    *options = (guard_options){0};
    while (optind < argc) {
        const char *word = argv[optind];
        /* "-" keeps the words in their order, and ":" leaves the complaints to us. */
        int code = getopt_long(argc, argv, "-:h", long_options, NULL);
        if (code == -1)
            break;
        if (code == HELP) {
            options->help = true;
            return true;
        }
        if (code == OPERAND && (takes & TAKES_COMMAND)) {
            options->command = argv + optind - 1;
            return true;
        }
        const char *fault =
            code == OPERAND ? set_host(options, takes, word) : set_option(options, takes, code);
        if (fault)
            return fail(usage_status, fault, word);
    }
    if (!(takes & TAKES_COMMAND))
        return optind >= argc || fail(usage_status, "unexpected argument", argv[optind]);
    options->command = argv + optind;
    return optind < argc || fail(usage_status, "the command is missing", NULL);
}
