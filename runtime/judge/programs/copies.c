/* Programs with sources and a destination: what lands where, and what is lost on the way. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/secrets/secrets.h"

typedef struct {
    value path;
    pg_role role;
    bool remote, is_folder;
} destination;

static bool is_source(pg_role role) {
    return role == ROLE_COPY_FROM || role == ROLE_MOVE_FROM || role == ROLE_LINK_FROM;
}

static bool is_remote(const invocation *run, value path) {
    return has_style(run, STYLE_REMOTE_PATHS) && find_byte(path, 0, ':') < find_byte(path, 0, '/');
}

/* src/. and, to a program that syncs, src/ mean what is in src. */
static bool means_contents(const invocation *run, value source) {
    value name = pg_basename(source);
    return IS(name, ".") || IS(name, "..") || name.length == 0 ||
           (last_byte(source) == '/' && has_style(run, STYLE_REMOTE_PATHS));
}

static value landed_name(judge *j, const invocation *run, value source) {
    if (is_remote(run, source))
        source = after(source, find_byte(source, 0, ':') + 1);
    if (means_contents(run, source))
        return UNKNOWN_NAME;
    value name = pg_basename(source);
    name.flags &= ~(VALUE_DEEP | VALUE_LISTED);
    return name.flags & VALUE_UNKNOWN ? pg_replace(j, name, UNKNOWN_VALUE, UNKNOWN_NAME) : name;
}

/* An env file may be copied or linked to where it is an env file still. */
static unsigned unless_kept_secret(judge *j, value source, value landed) {
    return pg_stays_secret(j, landed) && source.length <= PG_MAX_PATH &&
                   pg_holds_variables(j, pg_secret_rule_of(j, pg_resolve(j, source, true).path))
               ? PATH_WITHHELD
               : 0;
}

static value judge_source(judge *j, invocation *run, const argument *source,
                          const destination *to) {
    if (is_remote(run, source->value)) {
        pg_take_url(j, run, source->value, false);
        return with_flags(UNKNOWN_VALUE, TAINT_DOWNLOADED);
    }
    if (source->role == ROLE_LINK_FROM)
        return EMPTY_VALUE;
    unsigned effects = to->remote ? PG_EFFECT_READ | PG_EFFECT_SEND : PG_EFFECT_READ;
    value landed =
        to->is_folder ? pg_path_below(j, to->path, pg_basename(source->value)) : to->path;
    unsigned how = to->remote ? 0 : unless_kept_secret(j, source->value, landed);
    value text = pg_read_file(j, source->value, effects, PATH_TREE | how);
    run->sends_secret |= to->remote && pg_packs_secret(j, run, source->value);
    run->sends_secret |= to->remote && (text.flags & (TAINT_SECRET | TAINT_ENVIRONMENT));
    if (source->role == ROLE_MOVE_FROM) {
        bool stays = to->path.length && !to->remote && pg_is_in_root(j, to->path);
        pg_judge_delete(j, source->value, stays ? PG_LOSS_RENAMED : PG_LOSS_ALL, PATH_TREE);
    }
    return text;
}

/* A link to a secret would let any later command read it under a harmless name. */
static void note_link(judge *j, value path, value target) {
    bool absolute = byte_at(target, 0) == '/' || byte_at(target, 0) == PG_UNKNOWN_TEXT;
    if (path.length == 0 || target.length == 0)
        return;
    value source = absolute ? target : pg_path_below(j, pg_dirname(path), target);
    pg_judge_use(j, source, PG_EFFECT_READ,
                 PATH_FOLLOW | PATH_GUESSED | unless_kept_secret(j, source, path));
    if (path.flags & (VALUE_PATTERN | VALUE_UNKNOWN) &&
        is_unknown_byte(byte_at(pg_basename(path), 0)))
        return;
    pg_note_file(j, path)->link = target;
    j->disk.has_links = true;
    keep(j);
}

/* A move loses nothing, unless its sources may land on each other or are destroyed later. */
static void note_move(judge *j, const invocation *run, value source, const destination *to,
                      value landed) {
    if (!j->call->world || !landed.length || !source.length || source.length > PG_MAX_PATH ||
        is_remote(run, source))
        return;
    value from = pg_resolve(j, source, false).path;
    bool keeps_names = !(from.flags & VALUE_FOUND) &&
                       pg_definite_folder(from).length >= pg_dirname(from).length &&
                       to->is_folder && pg_is_folder(j, to->path);
    if (is_vague_path(from) && !keeps_names)
        pg_save_files(j, from, false);
    else
        pg_note_change(j, (change){.path = landed, .moved_from = from});
    /* Restoring what it replaced would otherwise leave it at neither place. */
    if (!is_vague_path(from) && !is_vague_path(landed) && !pg_probe_path(j, landed).missing)
        pg_save_files(j, from, false);
}

/* The file that is in the way is saved all the same, but destroying a secret is not refused. */
static bool spares_existing(const invocation *run) {
    return run->word_count && IS_AMONG(run->words[0], "-n --no-clobber --update=none ");
}

/* So that running the copy reads the original. */
static void note_copy(judge *j, value path, value source) {
    if (path.length == 0 || source.length > PG_MAX_PATH || is_vague_path(source))
        return;
    made_file *copy = pg_note_file(j, path);
    copy->has_several_sources |= copy->source.length > 0;
    copy->source = pg_resolve(j, source, true).path;
    keep(j);
}

static void land(judge *j, invocation *run, const argument *source, const destination *to,
                 value text) {
    bool merges = to->role == ROLE_REPLICA ||
                  (to->role == ROLE_COPY_ONTO && source->role == ROLE_COPY_FROM && to->is_folder);
    bool whole = merges || means_contents(run, source->value);
    value name = merges ? UNKNOWN_NAME : landed_name(j, run, source->value);
    value inside = pg_path_below(j, to->path, name);
    /* cp writes through a link; mv and ln replace it. */
    unsigned how = source->role == ROLE_COPY_FROM ? PATH_TREE | PATH_FOLLOW : PATH_TREE;
    if (STARTS(source->value, "/dev/"))
        how |= PATH_EMPTIED;
    if (source->role == ROLE_COPY_FROM && spares_existing(run))
        how |= PATH_WITHHELD;
    value path = pg_judge_write(j, to->is_folder ? inside : to->path, PG_LOSS_CONTENTS, how);
    if (source->role == ROLE_MOVE_FROM)
        note_move(j, run, source->value, to, path);
    if (source->role == ROLE_MOVE_FROM && STARTS(path, "/dev/"))
        pg_judge_delete(j, to->is_folder ? inside : to->path, PG_LOSS_ALL, 0);
    /* The destination may be a folder that we cannot see. */
    if (!to->is_folder && pg_resolve(j, to->path, false).missing)
        pg_note_text(j, pg_judge_write(j, inside, PG_LOSS_NONE, PATH_BY_NAME), text);
    if (whole)
        pg_judge_filling(j, to->path);
    if (to->role == ROLE_MIRROR_TO || to->role == ROLE_REPLICA) {
        value everything = with_flags(LITERAL("*"), VALUE_PATTERN | VALUE_DEEP);
        pg_judge_delete(j, whole ? pg_path_below(j, to->path, everything) : inside, PG_LOSS_ALL,
                        PATH_TREE);
    }
    uint32_t program = pg_search(source->value, LITERAL("bin/"), 0) != NOT_FOUND
                           ? pg_find_program(j, source->value)
                           : 0;
    if (program && path.length)
        pg_note_file(j, path)->program = program;
    if (source->role == ROLE_LINK_FROM)
        note_link(j, path, source->value);
    else if ((text.flags & VALUE_FILE) && j->call->world && runs_here(j))
        note_copy(j, path, source->value);
    else
        pg_note_text(j, path, text);
}

/* A copy merges into a folder, a move replaces it, and a link replaces only a link to one. */
static bool stays_a_folder(judge *j, const invocation *run, value path) {
    return !has_role(run, ROLE_MOVE_FROM) && pg_is_folder(j, path) &&
           (has_role(run, ROLE_COPY_FROM) ||
            same_text(pg_resolve(j, path, true).path, pg_resolve(j, path, false).path));
}

static destination find_destination(judge *j, invocation *run) {
    destination to = {.path = EMPTY_VALUE};
    uint32_t sources = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (is_source((pg_role)a->role))
            sources += a->value.flags & VALUE_PATTERN ? 2 : 1;
        else if (a->role == ROLE_COPY_TO || a->role == ROLE_COPY_ONTO ||
                 a->role == ROLE_MIRROR_TO || a->role == ROLE_REPLICA)
            to = (destination){a->value, (pg_role)a->role, is_remote(run, a->value),
                               a->kind == ARGUMENT_OPTION};
    }
    if (to.remote)
        pg_take_url(j, run, to.path, false);
    else if (to.path.length && sources == 0)
        pg_apply_role(j, run, ROLE_WRITE_INTO, to.path);
    else if (to.role == ROLE_COPY_ONTO && to.path.length && to.path.length <= PG_MAX_PATH)
        to.is_folder = stays_a_folder(j, run, to.path);
    else if (to.path.length && to.path.length <= PG_MAX_PATH)
        to.is_folder =
            to.is_folder || pg_is_folder(j, to.path) || (sources > 1 && !IS(to.path, "/dev/null"));
    return to;
}

void pg_judge_copies(judge *j, invocation *run) {
    destination to = find_destination(j, run);
    for (uint32_t i = 0; i < run->count; i++) {
        const argument *source = &run->arguments[i];
        if (!is_source((pg_role)source->role))
            continue;
        arena_position taken = taken_so_far(j);
        value text = judge_source(j, run, source, &to);
        if (source->role == ROLE_LINK_FROM && to.path.length == 0)
            land(j, run, source, &(destination){.path = LITERAL("."), .is_folder = true}, text);
        else if (to.path.length && !to.remote)
            land(j, run, source, &to, text);
        release(j, taken);
    }
}

/* SOURCE:TARGET, or type=bind,source=SOURCE,... A bare name is a volume, not a path. */
void pg_judge_mount(judge *j, value mount) {
    uint32_t named = pg_search(mount, LITERAL("source="), 0);
    uint32_t start = named == NOT_FOUND ? pg_search(mount, LITERAL("src="), 0) : named;
    value source = slice(mount, 0, find_byte(mount, 0, ':'));
    if (start != NOT_FOUND)
        source = slice(mount, find_byte(mount, start, '=') + 1, find_byte(mount, start, ','));
    else if (source.length == mount.length)
        return;
    if (has_byte(source, '/') || byte_at(source, 0) == '.')
        pg_judge_use(j, source, PG_EFFECT_READ, PATH_FOLLOW | PATH_TREE);
}
