/* What `explain` prints: the verdict, and the lists that an observer wrote as the call was judged.
 */
#include "core/utf8.h"
#include "guard/guard.h"

#define PLAIN "\033[0m"
#define BOLD "\033[1m"

/* Lines shown around the offending words; the rest of a long script is left out. */
enum { CONTEXT_LINES = 3, MAX_ESCAPED_CHARACTER = 10 };

enum { LIST_ROOM = 4 << 20 };

static const char *const colours[] = {
    [PG_DENY] = "\033[1;31m", [PG_ASK] = "\033[1;33m", [PG_ALLOW] = "\033[1;32m"};

static const char *const loss_names[] = {[PG_LOSS_NONE] = "none",
                                         [PG_LOSS_CONTENTS] = "contents",
                                         [PG_LOSS_ALL] = "all",
                                         [PG_LOSS_RENAMED] = "renamed"};
static const char *const place_names[] = {
    [PG_PLACE_HERE] = "here", [PG_PLACE_CONTAINER] = "container", [PG_PLACE_REMOTE] = "remote"};

static const char *const effect_names[] = {"read", "write", "delete", "exec", "send"};

static writer *begin_item(listing *list, const char *separator) {
    if (!list->out.failed)
        list->whole = list->out.length;
    put(&list->out, list->out.length ? separator : "");
    return &list->out;
}

/* All the items that fit. */
static pg_text items_of(const listing *list) {
    return (pg_text){list->out.bytes, list->out.failed ? list->whole : list->out.length};
}

/* What is decided at run time shows as an ellipsis. */
static void put_word(writer *out, pg_text text, pg_escaper *escape) {
    static const char unknown[] = {PG_UNKNOWN_TEXT, PG_UNKNOWN_NAME, '\0'};
    for (size_t known = 0; (known = text_find_any(text, unknown)) < text.length;) {
        put_escaped(out, text_slice(text, 0, known), escape);
        put(out, "\xe2\x80\xa6");
        text = text_from(text, known + 1);
    }
    put_escaped(out, text, escape);
}

static void put_effects(writer *out, unsigned effects, const char *separator) {
    for (size_t bit = 0; bit < COUNT_OF(effect_names); bit++) {
        if (effects >> bit & 1) {
            put(out, effect_names[bit]);
            put(out, effects >> bit > 1 ? separator : "");
        }
    }
}

static void show_command(void *context, const pg_word *words, size_t count) {
    writer *out = begin_item(&((explanation *)context)->commands, "");
    for (size_t i = 0; i < count; i++) {
        pg_text text = words[i].text;
        const char *quote = !text.length || text_find_any(text, " \t\n") < text.length ? "'" : "";
        put(out, i ? " " : "  ");
        put(out, quote);
        put_word(out, text, pg_escape_terminal);
        put(out, quote);
    }
    put(out, "\n");
}

static void put_place(writer *out, const pg_effect_record *effect, pg_escaper *escape) {
    put_escaped(out, effect->file, escape);
    put(out, ":");
    put_number(out, effect->line);
}

static void show_effect(void *context, const pg_effect_record *effect) {
    writer *out = begin_item(&((explanation *)context)->effects, "");
    put(out, "  ");
    put_effects(out, effect->effects, ", ");
    put(out, " ");
    put_word(out, effect->path, pg_escape_terminal);
    if (effect->file.length) {
        put(out, "  in ");
        put_place(out, effect, pg_escape_terminal);
    }
    put(out, "\n");
}

static void list_command(void *context, const pg_word *words, size_t count) {
    writer *out = begin_item(&((explanation *)context)->commands, ",");
    put(out, "{\"argv\":[");
    for (size_t i = 0; i < count; i++) {
        put(out, i ? "," : "");
        if (words[i].known)
            put_json_string(out, words[i].text);
        else
            put(out, "null");
    }
    put(out, "]}");
}

static void list_effect(void *context, const pg_effect_record *effect) {
    writer *out = begin_item(&((explanation *)context)->effects, ",");
    put(out, "{\"on\":[\"");
    put_effects(out, effect->effects, "\",\"");
    put(out, "\"],\"path\":\"");
    put_word(out, effect->path, pg_escape_json);
    if (effect->file.length) {
        put(out, "\",\"origin\":\"");
        put_place(out, effect, pg_escape_json);
    }
    put(out, effect->shape & PG_SHAPE_PARTLY_UNKNOWN ? "\",\"known\":false" : "\",\"known\":true");
    put(out, effect->shape & PG_SHAPE_PATTERN ? ",\"pattern\":true" : "");
    put(out, effect->shape & PG_SHAPE_TREE ? ",\"tree\":true" : "");
    put(out, effect->shape & PG_SHAPE_ANY_DEPTH ? ",\"any_depth\":true" : "");
    put_json_member(out, "loss", text_of(loss_names[effect->loss]));
    put_json_member(out, "place", text_of(place_names[effect->place]));
    put(out, "}");
}

void observe_for_explanation(request *r, explanation *heard, bool json) {
    static const pg_observer as_text = {
        .command = show_command, .record = show_effect, .save = hear_save};
    static const pg_observer as_json = {
        .command = list_command, .record = list_effect, .save = hear_save};
    *heard = (explanation){.commands.out = {NO_DESCRIPTOR, take(r, LIST_ROOM), LIST_ROOM, 0, false},
                           .effects.out = {NO_DESCRIPTOR, take(r, LIST_ROOM), LIST_ROOM, 0, false}};
    r->call.observer = json ? &as_json : &as_text;
    r->call.context = heard;
}

void forget_explanation(explanation *heard) {
    heard->commands.out.length = heard->effects.out.length = 0;
    heard->commands.out.failed = heard->effects.out.failed = false;
}

void put_explanation_members(writer *out, const request *r, const explanation *heard) {
    put_json_member(out, "file", text_of(r->verdict.file));
    put(out, ",\"line\":");
    put_number(out, r->verdict.line);
    put(out, ",\"offset\":");
    put_number(out, r->verdict.offset);
    put(out, ",\"length\":");
    put_number(out, r->verdict.length);
    put(out, ",\"commands\":[");
    put_text(out, items_of(&heard->commands));
    put(out, "],\"effects\":[");
    put_text(out, items_of(&heard->effects));
    put(out, heard->commands.out.failed || heard->effects.out.failed ? "],\"cut\":true" : "]");
}

static void put_labelled(writer *out, const char *label, const char *text) {
    if (*text) {
        put(out, label);
        put_escaped(out, text_of(text), pg_escape_terminal);
        put(out, "\n");
    }
}

void put_verdict(writer *out, const pg_verdict *verdict, bool colour) {
    put(out, colour ? colours[verdict->decision] : "");
    put(out, pg_decision_name(verdict->decision));
    put(out, colour ? PLAIN : "");
    put(out, *verdict->rule ? "" : "\n");
    put_labelled(out, ": ", verdict->rule);
    put_labelled(out, "  In ", verdict->origin);
    put_labelled(out, "  ", verdict->reason);
    put_labelled(out, "  Instead: ", verdict->instead);
}

/* Two columns for East Asian scripts and emoji, none for combining accents. */
static size_t columns_of(uint32_t code) {
    if (code >= 0x300 && code <= 0x36f)
        return 0;
    bool wide = (code >= 0x2e80 && code <= 0xd7a3) || (code >= 0xff00 && code <= 0xff60) ||
                (code >= 0x1f300 && code <= 0x3ffff);
    return wide ? 2 : 1;
}

/* Puts `filler` under each column that `text` takes up once it is escaped. */
static void put_under(writer *out, pg_text text, const char *filler) {
    while (text.length) {
        char shown[MAX_ESCAPED_CHARACTER];
        size_t length = pg_escape_terminal(&text, shown, sizeof shown);
        for (size_t at = 0; at < length;) {
            uint32_t code = 0;
            at += utf8_decode(shown + at, length - at, &code);
            for (size_t columns = columns_of(code); columns > 0; columns--)
                put(out, filler);
        }
    }
}

/* `from` and `to` are the marked part of the line; `colour` may be NULL. */
static void put_line(writer *out, pg_text line, size_t from, size_t to, const char *colour) {
    bool coloured = colour && from < to;
    put(out, "  ");
    put_escaped(out, text_slice(line, 0, from), pg_escape_terminal);
    put(out, coloured ? colour : "");
    put_escaped(out, text_slice(line, from, to), pg_escape_terminal);
    put(out, coloured ? PLAIN : "");
    put_escaped(out, text_from(line, to), pg_escape_terminal);
    put(out, "\n");
    if (from < to) {
        put(out, "  ");
        put_under(out, text_slice(line, 0, from), " ");
        put_under(out, text_slice(line, from, to), "^");
        put(out, "\n");
    }
}

static size_t offset_in_line(size_t offset, size_t start, size_t length) {
    if (offset <= start)
        return 0;
    return offset - start < length ? offset - start : length;
}

/* The start of the line that lies CONTEXT_LINES above `offset`. */
static size_t first_shown(pg_text command, size_t offset) {
    for (size_t newlines = 0; offset > 0; offset--)
        if (command.bytes[offset - 1] == '\n' && ++newlines > CONTEXT_LINES)
            break;
    return offset;
}

static void put_marked_command(writer *out, const request *r, const char *colour) {
    pg_text command = r->input;
    size_t from = offset_in_line(r->verdict.offset, 0, command.length);
    size_t to = from + r->verdict.length;
    size_t start = first_shown(command, from);
    put(out, start ? "\n  ...\n" : "\n");
    for (size_t after = 0; start < command.length && after < CONTEXT_LINES;) {
        pg_text line = text_from(command, start);
        line.length = text_find_any(line, "\n");
        put_line(out, line, offset_in_line(from, start, line.length),
                 offset_in_line(to, start, line.length), colour);
        after += start > to;
        start += line.length + 1;
    }
    put(out, start < command.length ? "  ...\n" : "");
}

static void put_listing(writer *out, const char *heading, const listing *list, bool colour) {
    if (list->out.length == 0)
        return;
    put(out, colour ? "\n" BOLD : "\n");
    put(out, heading);
    put(out, colour ? PLAIN "\n" : "\n");
    put_text(out, items_of(list));
    put(out, list->out.failed ? "  ...\n" : "");
}

void put_explanation(writer *out, const request *r, const explanation *heard, bool colour) {
    if (*r->verdict.file) {
        put(out, "  Rule at ");
        put_escaped(out, text_of(r->verdict.file), pg_escape_terminal);
        put(out, ":");
        put_number(out, r->verdict.line);
        put(out, "\n");
    } else if (*r->verdict.rule) {
        put(out, "  The rule is built in.\n");
    }
    put_marked_command(out, r, colour ? colours[r->verdict.decision] : NULL);
    put_listing(out, "would run", &heard->commands, colour);
    put_listing(out, "would touch", &heard->effects, colour);
}
