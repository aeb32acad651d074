/* policyc rules [SRC]: a policy's rules as Markdown, one table a file. docs/rules.md is its output
 * for the shipped policy. */
#include "compiler/policy.h"
#include "compiler/words.h"
#include "manage/subcommands.h"
#include <stdio.h>
#include <string.h>

/* Text for a table cell. Between backticks only a bar has a meaning. */
static void print_escaped(const char *text, bool is_code) {
    for (text = printable(text); *text; text++) {
        if (strchr(is_code ? "|" : "|\\*_<>[]&~$`", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_code(const char *text) {
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
    char *fence = memset(allocate(longest + 2, 1), '`', longest + 1);
    printf("%s%s", fence, longest ? " " : "");
    print_escaped(text, true);
    printf("%s%s", longest ? " " : "", fence);
}

/* What stands between two backticks stays code. */
static void print_prose(const char *text) {
    const char *open, *close;
    for (; (open = strchr(text, '`')) && (close = strchr(open + 1, '`')); text = close + 1) {
        print_escaped(copy_text(text, (size_t)(open - text)), false);
        print_code(copy_text(open + 1, (size_t)(close - open - 1)));
    }
    print_escaped(text, false);
}

static void print_example(const rule *subject, const char *key) {
    const node *list = member(member(subject->place, "examples"), key);
    const node *example = list ? list->first : NULL;
    fputs(" | ", stdout);
    if (example && example->kind == NODE_STRING)
        print_code(example->text);
    FOR_EACH (value, example) {
        fputs(value == example->first ? "" : ", ", stdout);
        print_escaped(format("%s ", value->key->text), false);
        print_code(value->text);
    }
}

static void print_heading(const policy_file *file) {
    fputs("\n## ", stdout);
    print_escaped(!file ? "Built in" : *file->name ? file->name : file->label, false);
    fputs("\n\n", stdout);
    if (file && member(file->root, "description")) {
        print_prose(member(file->root, "description")->text);
        fputs("\n\n", stdout);
    }
    puts(file ? "| rule | verdict | why | instead | matches | does not match "
                "|\n|---|---|---|---|---|---|"
              : "| rule | verdict | why | instead |\n|---|---|---|---|");
}

static void print_rule(const rule *subject) {
    fputs("| ", stdout);
    print_code(subject->id);
    printf(" | %s | ", decision_words[subject->decision]);
    print_prose(subject->reason);
    fputs(" | ", stdout);
    print_prose(subject->instead);
    if (subject->file) {
        print_example(subject, "hit");
        print_example(subject, "miss");
    }
    puts(" |");
}

int run_rules(char **words) {
    strings operands = {0};
    if (!read_arguments(words, (option[]){{0}}, 0, 1, &operands))
        return EXIT_USAGE;
    const policy *model = load_policy(operands.count ? operands.items[0] : NULL);
    if (!model)
        return 1;
    puts("# Rules\n\nWritten by `policyc rules` from the policy's sources. Each rule is shown with "
         "its first example of\neach kind.");
    print_heading(NULL);
    for (size_t i = RULE_NONE + 1; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        if (subject->file != model->rules.items[i - 1]->file)
            print_heading(subject->file);
        if (i != RULE_DEFAULT || subject->decision != PG_ALLOW)
            print_rule(subject);
    }
    return 0;
}
