/* How to leave a secret file out of a command, in the words of its program. These are only offers:
 * whoever hears one judges the edited command before advising it. */
#include "core/escape.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

static void offer(judge *j, uint32_t start, uint32_t end, value text) {
    j->call->observer->omission(j->call->context,
                                &(pg_omission){start, end - start, as_text(text)});
}

static value shell_word(judge *j, value text) {
    if (pg_is_shell_word(pg_terminated(j, text).text))
        return text;
    pg_text rest = as_text(text);
    char *bytes = take(j, PG_ESCAPED_SIZE(text.length));
    value escaped = {bytes, (uint32_t)pg_escape_shell(&rest, bytes, PG_ESCAPED_SIZE(text.length)),
                     0};
    return pg_concat(j, pg_concat(j, LITERAL("'"), escaped), LITERAL("'"));
}

/* After the word before the last of `stops`, or else after all. */
static void offer_option(judge *j, const sh_word *words, value stops, value option, value given) {
    const sh_word *place = NULL, *last = words;
    for (; last->next; last = last->next)
        if (last->next->length &&
            pg_is_among((value){last->next->text, last->next->length, 0}, stops))
            place = last;
    uint32_t at = (place ? place : last)->end;
    offer(j, at, at, pg_concat(j, option, shell_word(j, given)));
}

static void offer_in_find(judge *j, value word, value name) {
    const listing *one = j->disk.listings;
    while (one && !(one->evaluate == pg_evaluate_find && (one->mark & word.flags)))
        one = one->older;
    if (one && one->typed)
        offer_option(j, one->typed, LITERAL("-exec -execdir -print -print0 "), LITERAL(" ! -name "),
                     name);
}

static void add_plain_match(judge *j, value path, void *others) {
    value folder = pg_folder(j);
    if (pg_secret_rule_of(j, path))
        return;
    if (path.length > folder.length + 1 && is_within(path, folder) &&
        path.text[folder.length + 1] != '-')
        path = after(path, folder.length + 1);
    pg_push(j, others, shell_word(j, pg_concat(j, path, EMPTY_VALUE)));
    keep(j);
}

/* Not all shells can take a name out of a pattern, so the other files are spelled out. */
static void offer_other_matches(judge *j, const sh_word *source, value pattern) {
    word_list others = {0};
    if (pg_each_match(j, pg_resolve(j, pattern, false).path, add_plain_match, &others) &&
        others.count)
        offer(j, source->start, source->end, pg_join(j, others.items, others.count, LITERAL(" ")));
}

void pg_offer_omission(judge *j, const invocation *run, value word, value file) {
    const site *here = j->ruling.site;
    if (!j->call->observer || !j->call->observer->omission || !run || !here || !here->fields)
        return;
    value name = pg_basename(file), program = pg_basename(run->name), dashes = LITERAL("-- ");
    const sh_word *source = pg_source_of(here, word.text);
    if (word.flags & VALUE_LISTED)
        offer_in_find(j, word, name);
    else if (j->around.nested)
        return;
    else if (has_style(run, STYLE_GREP))
        offer_option(j, here->words, dashes, LITERAL(" --exclude="), name);
    else if (IS(program, "zip"))
        offer_option(j, here->words, dashes, LITERAL(" -x "), pg_concat(j, LITERAL("*"), name));
    else if (source && IS_AMONG(program, "tar gtar bsdtar rsync "))
        offer(j, source->start, source->start,
              pg_concat(j, pg_concat(j, LITERAL("--exclude="), shell_word(j, name)), LITERAL(" ")));
    else if (source && (word.flags & VALUE_PATTERN))
        offer_other_matches(j, source, word);
    else if (has_style(run, STYLE_RIPGREP))
        offer_option(j, here->words, dashes, LITERAL(" -g "), pg_concat(j, LITERAL("!"), name));
}
