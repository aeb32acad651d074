/* $( ), <( ) and >( ): the commands are judged, and what they print becomes a value. */
#include "judge/disk/disk.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

enum { MAX_ALTERNATIVES = 8 }; /* members of a && || list, and texts that it may print */

typedef struct {
    value text;
    outcome outcome;
} capture;

static capture run_captured(judge *j, const sh_node *body, const state *s) {
    streams outer = j->around.io;
    const state *before = j->walk.state;
    uint32_t unreachable = j->around.unreachable;
    sink output = new_sink(j);
    j->walk.state = s;
    if (s->options & SHELL_ERREXIT)
        pg_change_state(j)->options &= (uint8_t)~SHELL_ERREXIT;
    j->around.io.output = &output;
    j->around.io.shown = false;
    j->around.unreachable = 0;
    descend(j);
    outcome o = pg_walk_subshell(j, body, j->walk.state);
    ascend(j);
    j->walk.may_have_failed = o.failed || !o.ok;
    j->around.unreachable = unreachable;
    j->around.io = outer;
    j->walk.state = before;
    return (capture){output.text.value, o};
}

static void add_once(judge *j, word_list *texts, value text) {
    for (uint32_t i = 0; i < texts->count; i++)
        if (same_text(texts->items[i], text) && texts->items[i].flags == text.flags)
            return;
    pg_push(j, texts, text);
}

/* A program that looks something up prints it only if it succeeds. Text from echo stays printed. */
static bool is_silent_on_failure(capture member) {
    return member.text.length == 0 ||
           (member.outcome.ok && (member.text.flags & (VALUE_SPREAD | VALUE_UNKNOWN)));
}

/* Each text that `test && echo a || echo b` may print; none if they cannot be told apart. */
static word_list alternatives(judge *j, const sh_node *members) {
    word_list ok = {0}, failed = {0};
    const state *s = j->walk.state;
    uint32_t count = 0;
    pg_push(j, &ok, EMPTY_VALUE);
    for (const sh_node *member = members; member; member = member->next) {
        if (++count > MAX_ALTERNATIVES || member->kind == NODE_FUNCTION)
            return (word_list){0};
        sh_node alone = *member;
        alone.next = NULL;
        capture one = run_captured(j, &alone, s);
        s = merge(j, s, afterwards(j, one.outcome));
        if ((one.text.flags & VALUE_UNCERTAIN) || !afterwards(j, one.outcome) ||
            (one.outcome.failed && !is_silent_on_failure(one)))
            return (word_list){0};
        word_list *taken = member == members || (member->flags & NODE_AFTER_AND) ? &ok : &failed;
        word_list before = *taken;
        *taken = (word_list){0};
        for (uint32_t i = 0; i < before.count; i++) {
            if (one.outcome.ok)
                add_once(j, &ok, pg_concat(j, before.items[i], one.text));
            if (one.outcome.failed)
                add_once(j, &failed, before.items[i]);
        }
    }
    for (uint32_t i = 0; i < failed.count; i++)
        add_once(j, &ok, failed.items[i]);
    return ok.count <= MAX_ALTERNATIVES ? ok : (word_list){0};
}

/* One reading of a text of which some may not be printed. */
static value choose_output(judge *j, const sh_node *body, value text) {
    if (body->kind == NODE_AND_OR && !body->next && !(body->flags & NODE_BACKGROUND) &&
        !has_byte(text, PG_UNKNOWN_TEXT)) {
        j->around.branches++;
        word_list texts = alternatives(j, body->body);
        j->around.branches--;
        j->walk.may_have_failed = true;
        uint32_t chosen = pg_choose_or_unknown(j, texts.count);
        if (texts.count)
            return chosen < texts.count ? texts.items[chosen] : unknown_like(text);
    }
    return pg_choose(j, 2) == 1 ? unknown_like(text) : text;
}

static value without_newlines(value text) {
    while (last_byte(text) == '\n')
        text.length--;
    return text;
}

/* The unknown text in $(echo a; program) may be none, and then the newline before it goes too. */
static value choose_end(judge *j, value text) {
    value head = text;
    while (last_byte(head) == '\n' || last_byte(head) == PG_UNKNOWN_TEXT)
        head.length--;
    uint32_t newline = find_byte(text, head.length, '\n');
    bool may_end = head.length && newline < text.length;
    return may_end && pg_choose(j, 2) == 1 ? slice(text, 0, newline) : text;
}

value pg_substitute_command(judge *j, const sh_node *body) {
    value text =
        without_newlines(pg_substitute_secrets(j, run_captured(j, body, j->walk.state).text));
    if ((text.flags & VALUE_UNCERTAIN) && !is_plain_unknown(text))
        text = without_newlines(choose_output(j, body, text));
    if ((text.flags & VALUE_MAY_BE_EMPTY) && reads(j, AS_UNLUCKY))
        return UNLIKELY_EMPTY;
    if (last_byte(text) == PG_UNKNOWN_TEXT)
        text = choose_end(j, text);
    text.flags &= ~(VALUE_MAY_BE_EMPTY | VALUE_UNCERTAIN | VALUE_FILE | VALUE_TERMINAL);
    /* What was printed for a pattern is any number of names. */
    return with_flags(text, text.flags & VALUE_PATTERN ? VALUE_SPREAD : 0);
}

void pg_walk_reader(judge *j, const sh_node *body, value input) {
    streams outer = j->around.io;
    const state *s = j->walk.state;
    j->around.io.input = input;
    j->around.io.output = NULL;
    descend(j);
    pg_walk_subshell(j, body, s);
    ascend(j);
    j->around.io = outer;
    j->walk.state = s;
}

/* The descriptor is noted as a file, so that `sh <(curl URL)` is `sh` on a saved download. */
value pg_substitute_process(judge *j, const sh_node *body, bool is_read) {
    value text = EMPTY_VALUE;
    if (is_read)
        text = run_captured(j, body, j->walk.state).text;
    else
        pg_walk_reader(j, body, UNKNOWN_VALUE);
    /* The real number is bash's choice; ours only tells one from another. */
    value number = pg_concat(j, UNKNOWN_NAME, pg_decimal(j, j->walk.serial++, 0));
    value path = pg_concat(j, pg_concat(j, LITERAL("/dev/fd/"), number), UNKNOWN_NAME);
    made_file *file = pg_note_file(j, path);
    file->text.value = text;
    file->reader = is_read ? NULL : body;
    return with_flags(path, VALUE_SPREAD);
}
