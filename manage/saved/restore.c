/* `policyc restore`. It prints names, and never what a file holds. */
#include "base/files.h"
#include "manage/hosts/tally.h"
#include "manage/saved/history.h"
#include "manage/subcommands.h"
#include <errno.h>
#include <stdio.h>

enum { SHOWN_FILES = 20, MAX_MESSAGE = 2048 };

typedef struct {
    const char *to;
    bool last, dry_run;
    strings operands;
} restore_options;

/* A last link is not followed, since it may be what was saved or what took its place. */
static const char *absolute_path(const char *operand) {
    char *path = format("%s", operand);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--)
        path[length - 1] = '\0';
    const char *name = base_name(path);
    if (!*name || equal(name, ".") || equal(name, ".."))
        return resolved_path(path);
    return join_path(resolved_path(strchr(path, '/') ? parent_folder(path) : "."), name);
}

static bool choose(const user_store *user, const restore_options *options, choice *chosen) {
    const char **operands = options->operands.items;
    size_t first = 0;
    entry_id id = options->last ? last_entry(user) : read_id(text_of(operands[0]));
    if (options->last && !id)
        return false;
    if (!options->last && id)
        first++;
    if (first == options->operands.count)
        return choose_entry(user, id, chosen);
    for (size_t i = first; i < options->operands.count; i++)
        if (!choose_path(user, id, absolute_path(operands[i]), chosen))
            return false;
    return true;
}

static pg_text path_below(const char *folder, const char *project, const char *path,
                          const char *ending) {
    const char *rest = *project && is_inside(path, project) ? path + strlen(project) : path;
    return text_of(format("%s%s%s", equal(folder, "/") ? "" : folder, rest, ending));
}

/* A copy elsewhere is no worktree, and has no index. The folder itself keeps its mode. */
static void redirect(choice *chosen, const char *folder) {
    item_vector files = {0};
    for (size_t i = 0; i < chosen->files.count; i++) {
        restored_item each = chosen->files.items[i];
        if (equal(each.item.path.bytes, chosen->project) ||
            (each.item.kind != ITEM_COMMITTED && ends_with(each.item.detail.bytes, "/.git")))
            continue;
        each.item.path = path_below(folder, chosen->project, each.item.path.bytes, "");
        PUSH(files, each);
    }
    for (size_t i = 0; i < chosen->history.count; i++) {
        restored_item each = chosen->history.items[i];
        if (each.item.kind != ITEM_STAGED)
            continue;
        each.item.kind = ITEM_FILE;
        each.item.mode = PRIVATE_FILE_MODE;
        each.item.owner = each.item.group = (unsigned)-1;
        each.item.modified.tv_sec = (time_t)(each.id / MICROSECONDS_A_SECOND);
        each.item.path = path_below(folder, chosen->project, each.item.path.bytes, ".staged");
        PUSH(files, each);
    }
    chosen->files = files;
}

static const char *failure_text(int cause) {
    switch (cause) {
    case ENOTDIR:
        return "a folder above it is now a link or a file; use --to DIR";
    case EBADMSG:
        return "its saved copy is damaged";
    case ENODATA:
        return "it was left to git, which no longer has it";
    default:
        return strerror(cause);
    }
}

static void report_files(const restore_order *order, const char *here) {
    const char *verb = order->dry_run ? "would restore" : "restored";
    size_t written = 0, failed = 0;
    for (size_t i = 0; i < order->count; i++) {
        const restored_item *each = &order->items[i];
        const char *path = each->item.path.bytes;
        if (each->failure && failed++ < SHOWN_FILES)
            complain("cannot restore %s: %s", path, failure_text(each->failure));
        if (each->failure || each->found == PLACE_SAME)
            continue;
        if (written++ < SHOWN_FILES || order->dry_run || each->found == PLACE_FOLDER)
            printf("%s %s%s%s\n",
                   each->item.kind == ITEM_ABSENT ? order->dry_run ? "would empty" : "emptied"
                                                  : verb,
                   shown_path(path, here), each->item.kind == ITEM_FOLDER ? "/" : "",
                   each->found == PLACE_FOLDER
                       ? "; the folder in its place gets the ending " DISPLACED_ENDING
                       : "");
    }
    if (failed > SHOWN_FILES)
        complain("cannot restore %zu more", failed - SHOWN_FILES);
    if (written > SHOWN_FILES && !order->dry_run)
        printf("restored %s in all\n", counted(written, "path"));
    if (order->count && !written && !failed)
        puts("The files are already as they were saved.");
}

static bool refuse_overwriting(const save_result *undo) {
    char bytes[MAX_MESSAGE];
    writer out = WRITER(NO_DESCRIPTOR, bytes);
    put_save_fault(&out, &(save_order){0}, undo);
    return complain("nothing was restored, since what it would overwrite could not be saved: %s. "
                    "Use --to with a new folder",
                    copy_text(out.bytes, out.length));
}

static bool restore(const user_store *user, const restore_options *options, choice *chosen,
                    const char *call) {
    const char *to = options->to ? resolved_path(options->to) : NULL, *here = resolved_path(".");
    VECTOR(pg_save) staged = {0};
    if (to)
        redirect(chosen, to);
    for (size_t i = 0; i < chosen->history.count && !to; i++) {
        const saved_item *item = &chosen->history.items[i].item;
        if (item->kind == ITEM_STAGED)
            PUSH(staged, (pg_save){PG_SAVE_STAGED, item->detail, item->path, {"", 0}});
    }
    restore_order order = {chosen->files.items, chosen->files.count, text_of(chosen->project),
                           text_of(call),       staged.items,        staged.count,
                           options->dry_run};
    save_result undo;
    bool is_whole = restore_items(&user->store, &order, &undo);
    if (undo.fault)
        return refuse_overwriting(&undo);
    report_files(&order, here);
    is_whole &= to ? write_bundles(user, &chosen->history, to, options->dry_run)
                   : restore_history(user, &chosen->history, options->dry_run);
    for (size_t i = 0; i < chosen->left_out.count && i < SHOWN_FILES; i++)
        printf("not saved, as a build or an install makes it again: %s\n",
               shown_path(chosen->left_out.items[i], here));
    if (undo.id)
        printf("What this overwrote is saved. To bring it back: policyc restore %s\n",
               spell_id(undo.id).text);
    return is_whole;
}

int run_restore(char **words) {
    restore_options options = {0};
    const option accepted[] = {{"--last", .flag = &options.last},
                               {"--to", .value = &options.to},
                               {"--dry-run", .flag = &options.dry_run},
                               {0}};
    const char *call = format("policyc restore %s", joined((const char *const *)words, " "));
    if (!read_arguments(words, accepted, 0, (size_t)-1, &options.operands))
        return EXIT_USAGE;
    bool has_empty = equal(options.to, "");
    for (size_t i = 0; i < options.operands.count; i++)
        has_empty |= !*options.operands.items[i];
    if (has_empty || (!options.last && !options.operands.count)) {
        complain(has_empty ? "an argument is empty" : "an id, --last or a path is missing");
        return EXIT_USAGE;
    }
    user_store user;
    choice chosen = {0};
    return !(open_user_store(&user) && choose(&user, &options, &chosen) &&
             restore(&user, &options, &chosen, call));
}
