/* Reads a subcommand's options and operands. */
#include "compiler/diagnostics.h"
#include "manage/subcommands.h"
#include <string.h>

static const option *find_option(const option *options, const char *name) {
    strings names = {0};
    for (; options->name; options++) {
        if (strcmp(options->name, name) == 0)
            return options;
        PUSH(names, options->name);
    }
    PUSH(names, NULL);
    complain("unknown option \"%s\"%s", name, did_you_mean(name, names.items));
    return NULL;
}

/* Returns how many words the option takes up, or 0 after complaining. */
static size_t read_option(char **words, const option *options) {
    size_t length = strcspn(words[0], "=");
    bool attached = words[0][length] == '=';
    const option *given = find_option(options, copy_text(words[0], length));
    if (!given)
        return 0;
    if (given->flag ? *given->flag : *given->value != NULL)
        return complain("%s is given twice", given->name);
    if (given->flag) {
        *given->flag = true;
        return !attached || complain("%s takes no value", given->name);
    }
    *given->value = attached ? words[0] + length + 1 : words[1];
    if (!*given->value || !**given->value)
        return complain("%s needs a value", given->name);
    return attached ? 1 : 2;
}

bool read_arguments(char **words, const option *options, size_t least, size_t most,
                    strings *operands) {
    bool only_operands = false;
    for (size_t taken; *words; words += taken) {
        taken = 1;
        if (only_operands || words[0][0] != '-' || !words[0][1])
            PUSH(*operands, *words);
        else if (strcmp(*words, "--") == 0)
            only_operands = true;
        else
            taken = read_option(words, options);
        if (!taken)
            return false;
    }
    if (operands->count > most)
        complain("unexpected argument \"%s\"", operands->items[most]);
    if (operands->count < least)
        complain("an argument is missing");
    return operands->count >= least && operands->count <= most;
}

bool read_source_and_output(char **words, const char **source, const char **folder) {
    strings operands = {0};
    *folder = NULL;
    if (!read_arguments(words, (option[]){{"-o", folder, NULL}, {0}}, 1, 1, &operands))
        return false;
    *source = operands.items[0];
    return *folder || complain("-o DIR is missing");
}
