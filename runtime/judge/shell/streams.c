/* Redirections, and where a command's output goes. */
#include "core/secrets.h"
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

void pg_print(judge *j, value text) {
    if ((text.flags & TAINT_SECRET_FILE) && j->around.io.shown)
        pg_hit_exposure(j, text);
    else if ((text.flags & TAINT_SECRET) && j->around.io.shown)
        pg_raise(j, FINDING_SECRET_PRINTED);
    sink *output = j->around.io.output;
    if (!output || j->around.unreachable)
        return;
    value *all = &output->text.value;
    output->files = EMPTY_VALUE;
    text.flags &= ~(VALUE_FILE | VALUE_TERMINAL);
    if (j->around.branches > output->branches)
        text.flags |= VALUE_UNCERTAIN;
    if (is_plain_unknown(text) && all->length == 0) {
        *all = with_flags(pg_text_behind(j, text) ? text : UNKNOWN_VALUE, text.flags);
    } else if (is_plain_unknown(text) && last_byte(*all) == PG_UNKNOWN_TEXT) {
        all->text = all->length == 1 ? UNKNOWN_VALUE.text : all->text;
        all->flags = ((all->flags | text.flags) & ~VALUE_SETUP) | (all->flags & text.flags);
    } else {
        pg_append(j, &output->text, text);
        keep(j);
    }
}

void pg_print_files(judge *j, value text, value files) {
    sink *output = j->around.io.output;
    bool is_first = output && output->text.value.length == 0;
    pg_print(j, text);
    if (is_first && files.length) {
        output->files = files;
        keep(j);
    }
}

const pg_policy *pg_policy_of(const judge *j) {
    return j->policy;
}

value pg_standard_input(judge *j) {
    return j->around.io.input;
}

static bool open_socket(judge *j, value path) {
    if (!STARTS(path, "/dev/tcp/") && !STARTS(path, "/dev/udp/"))
        return false;
    j->around.io.socket = true;
    pg_judge_url(j, slice(path, 9, find_byte(path, 9, '/')));
    return true;
}

/* The number that {name}< picks is the shell's choice, so all such share one file. */
static value descriptor_path(judge *j, value number) {
    return pg_concat(j, LITERAL("/dev/fd/"), number.flags & VALUE_UNKNOWN ? UNKNOWN_VALUE : number);
}

static void set_input(judge *j, int fd, value text) {
    if (fd == 0) {
        j->around.io.input = text;
        j->around.io.files = EMPTY_VALUE;
    } else {
        pg_note_descriptor(
            j, descriptor_path(j, fd == FD_NAMED ? UNKNOWN_VALUE : pg_decimal(j, fd, 0)), text);
    }
}

static void open_input(judge *j, const sh_redirect *redirect, value path) {
    value text = open_socket(j, path) ? with_flags(UNKNOWN_VALUE, TAINT_DOWNLOADED)
                 : redirect->fd == 0  ? pg_read_as_input(j, path)
                                      : pg_read_file(j, path, PG_EFFECT_READ, 0);
    set_input(j, redirect->fd, text);
    if (redirect->fd == 0)
        j->around.io.files = pg_path_on_disk(j, path, text);
}

static void open_output(judge *j, const sh_redirect *redirect, value word, redirection *r) {
    bool appends = redirect->kind == REDIRECT_APPEND;
    value path = open_socket(j, word)
                     ? word
                     : pg_judge_write(j, word, appends ? PG_LOSS_NONE : PG_LOSS_CONTENTS,
                                      appends ? PATH_FOLLOW : PATH_FOLLOW | PATH_EMPTIED);
    if ((redirect->fd != 1 && redirect->kind != REDIRECT_WRITE_BOTH) || IS(path, "/dev/stdout"))
        return;
    j->around.io.shown = IS(path, "/dev/stderr") || IS(path, "/dev/tty");
    j->around.io.output = j->around.io.shown || IS(path, "/dev/null") ? NULL : &r->file;
    r->path = path;
}

static bool is_descriptor(value word) {
    word.length -= last_byte(word) == '-';
    return word.length == 0 || pg_number(word) != NOT_FOUND || IS(word, "\xfe");
}

static void duplicate(judge *j, const sh_redirect *redirect, value source) {
    if (redirect->kind == REDIRECT_DUP_IN || redirect->fd == 0) {
        source.length -= source.length > 1 && last_byte(source) == '-';
        value text = pg_read_file(j, descriptor_path(j, source), PG_EFFECT_READ, 0);
        if (!IS(source, "0"))
            text.flags &= ~VALUE_FILE;
        set_input(j, redirect->fd, text);
    }
    if (redirect->fd != 1 || IS(source, "1"))
        return;
    /* The other descriptor may well lead back to where the output went before. */
    if (j->around.io.output && !IS(source, "-"))
        j->around.io.output->text.value.flags |= VALUE_UNCERTAIN;
    if (IS(source, "2") || IS(source, "-")) {
        j->around.io.output = NULL;
        j->around.io.shown = IS(source, "2");
    }
}

static void open_target(judge *j, const sh_redirect *redirect, value word, redirection *r) {
    sh_redirect_kind kind = (sh_redirect_kind)redirect->kind;
    if (kind == REDIRECT_DUP_IN || (kind == REDIRECT_DUP_OUT && is_descriptor(word))) {
        duplicate(j, redirect, word);
        return;
    }
    /* Bash expands the file name in >&name a second time. */
    if (kind == REDIRECT_DUP_OUT && (has_byte(word, '$') || has_byte(word, '`')))
        pg_hit_opaque(j, word);
    if (kind == REDIRECT_READ || kind == REDIRECT_READ_WRITE)
        open_input(j, redirect, word);
    if (kind != REDIRECT_READ && word.length > 1 && word.text[0] == '!' && reads_as_zsh(j))
        word = STARTS(word, "!~/") ? pg_concat(j, pg_variable(j, LITERAL("HOME")), after(word, 2))
                                   : after(word, 1);
    if (kind != REDIRECT_READ)
        open_output(j, redirect, word, r);
}

static void open_redirect(judge *j, const sh_redirect *redirect, redirection *r) {
    const sh_word *target = redirect->target;
    if (redirect->kind == REDIRECT_HEREDOC) {
        set_input(j, redirect->fd, pg_expand_scalar(j, target, EXPAND_SCALAR));
    } else if (redirect->kind == REDIRECT_HERESTRING) {
        value text = pg_expand_scalar(j, target, EXPAND_VALUE);
        set_input(j, redirect->fd,
                  with_flags(pg_concat(j, text, LITERAL("\n")), text.flags & VALUE_SETUP));
    } else {
        word_list words = {0};
        pg_expand_fields(j, target, &words);
        for (uint32_t i = 0; i < words.count; i++)
            open_target(j, redirect, words.items[i], r);
    }
}

void pg_open_redirects(judge *j, const sh_redirect *list, redirection *r) {
    const site *outer = j->ruling.site;
    *r = (redirection){.outer = j->around.io, .file = new_sink(j), .path = EMPTY_VALUE};
    for (; list; list = list->next) {
        site here = {.words = list->target};
        if (!j->around.nested)
            j->ruling.site = &here;
        const state *before = j->walk.state;
        open_redirect(j, list, r);
        /* A program's redirections are expanded in its own process, and ${a:=b} stays there. */
        if (j->walk.state->variables != before->variables)
            j->walk.state = merge(j, j->walk.state, before);
        j->ruling.site = outer;
    }
}

static bool may_hold_secrets(value path) {
    value name = pg_basename(path);
    return byte_at(name, 0) == '.' || pg_name_suggests_secret(as_text(name));
}

void pg_close_redirects(judge *j, const redirection *r) {
    value text = r->file.text.value;
    bool socket = j->around.io.socket;
    value input = j->around.io.input;
    j->around.io = r->outer;
    if (j->walk.keeps_input)
        j->around.io.input = input;
    j->walk.keeps_input = false;
    if (socket && (text.flags & (TAINT_SECRET | TAINT_ENVIRONMENT)))
        pg_raise(j, FINDING_SECRET_SENT);
    if (text.length && j->call->observer && j->call->observer->value && may_hold_secrets(r->path))
        report_value(j, PG_USE_INPUT, text);
    if (text.length)
        pg_note_text(j, r->path, text);
}
