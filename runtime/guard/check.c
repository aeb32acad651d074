/* `check` and `explain`: one command from the command line, and the verdict as the exit status. */
#include <stdlib.h>
#include <unistd.h>

#include "guard/guard.h"
#include "hosts/paths.h"

typedef struct {
    const char *cwd, *worktree;
    bool json;
    char **command;
} check_options;

/* Returns how many words the option takes up, or 0 after complaining. */
static size_t read_option(char **words, check_options *options) {
    pg_text word = text_of(*words);
    pg_text name = text_slice(word, 0, text_find_any(word, "="));
    const char **value = NULL;
    if (strcmp(*words, "--json") == 0) {
        options->json = true;
        return 1;
    }
    if (text_equals(name, text_of("--cwd")))
        value = &options->cwd;
    else if (text_equals(name, text_of("--worktree")))
        value = &options->worktree;
    if (!value || *value) {
        complain(EXIT_USAGE, value ? "repeated option" : "unknown option", *words);
        return 0;
    }
    bool attached = name.length < word.length;
    *value = attached ? *words + name.length + 1 : words[1];
    if (!*value || !**value || strcmp(*value, "--") == 0) {
        complain(EXIT_USAGE, "a folder must follow", *words);
        return 0;
    }
    return attached ? 1 : 2;
}

static bool read_options(char **words, check_options *options) {
    for (size_t taken = 0; *words && **words == '-' && strcmp(*words, "--") != 0; words += taken)
        if (!(taken = read_option(words, options)))
            return false;
    options->command = words + (*words && strcmp(*words, "--") == 0);
    return *options->command || !complain(EXIT_USAGE, "the command is missing", NULL);
}

static void put_shell_word(writer *out, const char *word) {
    const char *quote = pg_is_shell_word(word) ? "" : "'";
    put(out, quote);
    put_escaped(out, text_of(word), pg_escape_shell);
    put(out, quote);
}

/* One word is a command line. Several are a program and its arguments, already split by a shell. */
static pg_text command_text(request *r, char **words) {
    if (!words[1])
        return text_of(*words);
    writer out = {NO_DESCRIPTOR, take(r, MAX_PAYLOAD), MAX_PAYLOAD, 0, false};
    for (; *words; words++) {
        put_shell_word(&out, *words);
        put(&out, words[1] ? " " : "");
    }
    return written(&out);
}

static pg_text absolute(request *r, const char *folder) {
    return *folder == '/' ? text_of(folder) : resolve_lexically(r, own_folder(r), text_of(folder));
}

static bool wants_colour(void) {
    return !text_of(getenv("NO_COLOR")).length &&
           !text_equals(text_of(getenv("TERM")), text_of("dumb")) && isatty(STDOUT_FILENO);
}

static int run(char **words, bool explains) {
    static const int statuses[] = {[PG_DENY] = EXIT_DENY, [PG_ASK] = EXIT_ASK, [PG_ALLOW] = 0};
    check_options options = {0};
    if (!read_options(words, &options))
        return EXIT_USAGE;
    request r;
    pg_call common = surroundings();
    begin_request(&r, workspace(), &common);
    writer out = {STDOUT_FILENO, take(&r, OUTPUT_BUFFER), OUTPUT_BUFFER, 0, false};
    r.call.cwd = options.cwd ? absolute(&r, options.cwd) : own_folder(&r);
    if (options.worktree)
        r.call.worktree = absolute(&r, options.worktree);
    judge(&r, PG_TOOL_SHELL, command_text(&r, options.command));

    if (options.json) {
        put_answer(&out, text_of(""), &r.verdict);
        if (explains)
            put_explanation_members(&out, &r);
        put(&out, "}\n");
    } else if (explains) {
        put_explanation(&out, &r, wants_colour());
    } else {
        put_verdict(&out, &r.verdict, wants_colour());
    }
    return finish(&out, statuses[r.verdict.decision]);
}

int run_check(char **words) {
    return run(words, false);
}

int run_explain(char **words) {
    return run(words, true);
}
