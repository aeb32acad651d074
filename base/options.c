/* See options.h. To getopt every option is a long one, -o too, so all take values alike. */
#include "base/options.h"
#include "base/complaints.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include <assert.h>
#include <getopt.h>
#include <string.h>

/* This option string has getopt return operands in their order, and tell its two errors apart. */
#define IN_ORDER "-:"
enum { KNOWN_OPTION = 0, OPERAND = 1, MISSING_VALUE = ':', UNEXPECTED = '?' };

static const struct option *getopt_table(const option *options) {
    VECTOR(struct option) table = {0};
    for (; options->name; options++) {
        assert(options->name[0] == '-' && (options->value || options->values) != !!options->flag);
        PUSH(table,
             (struct option){options->name + strspn(options->name, "-"),
                             options->flag ? no_argument : required_argument, NULL, KNOWN_OPTION});
    }
    PUSH(table, (struct option){0});
    return table.items;
}

/* By its whole spelling: getopt also takes abbreviations, which any new option could break. */
static const option *find_option(const option *options, const char *word) {
    const char *name = copy_text(word, strcspn(word, "="));
    strings names = {0};
    for (; options->name; options++) {
        if (equal(options->name, name))
            return options;
        PUSH(names, options->name);
    }
    PUSH(names, NULL);
    complain("unknown option \"%s\"%s", name, did_you_mean(name, names.items));
    return NULL;
}

static bool set_option(const option *given, int outcome, const char *value) {
    if (given->flag ? *given->flag : given->value && *given->value)
        return complain("%s is given twice", given->name);
    if (given->flag) {
        *given->flag = true;
        return outcome != UNEXPECTED || complain("%s takes no value", given->name);
    }
    if (outcome == MISSING_VALUE || !value || !*value)
        return complain("%s needs a value", given->name);
    if (given->values)
        push_string(given->values, value);
    else
        *given->value = value;
    return true;
}

bool read_arguments(char **words, const option *options, size_t least, size_t most,
                    strings *operands) {
    assert(least <= most);
    const struct option *table = getopt_table(options);
    strings argv = {0};
    push_string(&argv, ""); /* in the place of the program's name */
    push_strings(&argv, (const char *const *)words);
    optind = 0; /* starts afresh */
    for (int at = 1;; at = optind) {
        int outcome =
            getopt_long_only((int)argv.count, (char *const *)argv.items, IN_ORDER, table, NULL);
        if (outcome == -1)
            break;
        if (outcome == OPERAND) {
            push_string(operands, optarg);
            continue;
        }
        const option *given = find_option(options, argv.items[at]);
        if (!given || !set_option(given, outcome, optarg))
            return false;
    }
    push_strings(operands, argv.items + optind);
    if (operands->count > most)
        return complain("unexpected argument \"%s\"", operands->items[most]);
    return operands->count >= least || complain("an argument is missing");
}
