/* See history.h. */
#include "manage/saved/history.h"
#include "base/child.h"
#include "base/files.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SHA1_DIGITS = 40, OBJECT_NAME_SHOWN = 12 };

/* What git printed, less its last line end; NULL if it failed. Unless `is_question`, it says why.
 */
static const char *git(const char *repository, const char *const *words, const buffer *input,
                       bool is_question) {
    strings argv = {0};
    push_strings(&argv, WORDS("git", "-C", repository, "-c", "core.fsmonitor=false", "-c",
                              "core.hooksPath=/dev/null"));
    push_strings(&argv, words);
    EACH (variable, WORDS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                          "GIT_OBJECT_DIRECTORY"))
        unsetenv(variable);
    buffer output = {0}, errors = {0};
    if (run_child(&(child){
            .argv = argv.items, .input = input, .output = &output, .errors = &errors}) == 0)
        return copy_text(output.length ? output.bytes : "", output.length - (output.length > 0));
    if (!is_question)
        complain("git %s failed in %s: %s", words[0], repository,
                 errors.length ? errors.bytes : "");
    return NULL;
}

/* Appends them, if they still have their hash. */
static bool read_contents(const user_store *user, const restored_item *each, buffer *contents) {
    static char room[COPY_BUFFER];
    struct stat status;
    contents_hash hash;
    int folder = open_entry(&user->store, each->id);
    file_part part = {open_regular(folder, each->item.contents.bytes, &status), 0, each->item.size};
    bool is_whole = part.file >= 0 && pass_over(user->store.world, &part, -1, room, &hash) &&
                    equal(hash.text, each->item.contents.bytes) && read_to_end(part.file, contents);
    close(part.file);
    close(folder);
    return is_whole || complain("the saved copy of %s is damaged", each->item.path.bytes);
}

static bool restore_pack(const user_store *user, const restored_item *pack) {
    buffer contents = {0};
    return read_contents(user, pack, &contents) &&
           git(pack->item.path.bytes, WORDS("index-pack", "--stdin"), &contents, false);
}

static bool restore_staged(const user_store *user, const restored_item *each, bool dry_run) {
    const char *repository = each->item.detail.bytes, *path = each->item.path.bytes;
    buffer contents = {0};
    if (!dry_run) {
        const char *object =
            read_contents(user, each, &contents)
                ? git(repository, WORDS("hash-object", "-w", "--no-filters", "--stdin"), &contents,
                      false)
                : NULL;
        release(contents.bytes);
        if (!object || !is_inside(path, repository) || equal(path, repository) ||
            !git(repository,
                 WORDS("update-index", "--add", "--replace", "--cacheinfo",
                       format("%o,%s,%s", each->item.mode, object, path + strlen(repository) + 1)),
                 NULL, false))
            return false;
    }
    printf("%s %s\n", dry_run ? "would stage" : "staged", shown_path(path, repository));
    return true;
}

static bool has_ref(const char *repository, const char *name) {
    return git(repository, WORDS("show-ref", "--verify", "--quiet", name), NULL, true) != NULL;
}

static bool restore_ref(const restored_item *each, bool dry_run) {
    const char *repository = each->item.path.bytes, *object = each->item.contents.bytes;
    const char *name = each->item.detail.bytes;
    if (has_ref(repository, name)) {
        if (git(repository, WORDS("merge-base", "--is-ancestor", object, name), NULL, true))
            return true;
        name = format("%s-restored-%s", name, spell_id(each->id).text);
        if (has_ref(repository, name))
            return true;
    }
    if (!dry_run && !git(repository, WORDS("update-ref", "-m", "policyc restore", name, object, ""),
                         NULL, false))
        return false;
    printf("%s %s at %.*s\n", dry_run ? "would restore" : "restored", printable(name),
           OBJECT_NAME_SHOWN, object);
    return true;
}

static bool restore_stash(const restored_item *each, bool dry_run) {
    const char *repository = each->item.path.bytes, *object = each->item.contents.bytes;
    const char *present =
        git(repository, WORDS("rev-list", "--walk-reflogs", "refs/stash", "--"), NULL, true);
    if (present && strstr(present, object))
        return true;
    if (!dry_run && !git(repository, WORDS("stash", "store", "-m", each->item.detail.bytes, object),
                         NULL, false))
        return false;
    printf("%s the stash \"%s\"\n", dry_run ? "would restore" : "restored",
           printable(each->item.detail.bytes));
    return true;
}

/* Backwards: a pack follows the commits that need it, and the newest stash comes first. */
bool restore_history(const user_store *user, const item_vector *history, bool dry_run) {
    bool is_whole = true;
    for (size_t i = history->count; i-- > 0;) {
        const restored_item *each = &history->items[i];
        if (each->item.kind == ITEM_PACK)
            is_whole &= dry_run || restore_pack(user, each);
        else if (each->item.kind == ITEM_STAGED)
            is_whole &= restore_staged(user, each, dry_run);
        else
            is_whole &= (each->item.kind == ITEM_REF ? restore_ref : restore_stash)(each, dry_run);
    }
    return is_whole;
}

static bool write_bundle(const user_store *user, const restored_item *pack, buffer *bundle,
                         const char *path) {
    append_text(bundle, "\n");
    return read_contents(user, pack, bundle) &&
           (file_holds(path, bundle->bytes, bundle->length) ||
            create_file(path, bundle->bytes, bundle->length, PRIVATE_FILE_MODE));
}

bool write_bundles(const user_store *user, const item_vector *history, const char *folder,
                   bool dry_run) {
    buffer bundle = {0};
    size_t stashes = 0, bundles = 0;
    for (size_t i = 0; i < history->count; i++) {
        const restored_item *each = &history->items[i];
        const saved_item *item = &each->item;
        if (item->kind != ITEM_REF && item->kind != ITEM_STASH && item->kind != ITEM_PACK)
            continue;
        if (!bundle.length)
            append_text(&bundle, item->contents.length == SHA1_DIGITS
                                     ? "# v2 git bundle\n"
                                     : "# v3 git bundle\n@object-format=sha256\n");
        if (item->kind != ITEM_PACK) {
            append_format(&bundle, "%s %s\n", item->contents.bytes,
                          item->kind == ITEM_REF ? item->detail.bytes
                                                 : format("refs/stashes/%zu", stashes++));
            continue;
        }
        const char *path = format("%s/%s-%zu.bundle", folder, spell_id(each->id).text, ++bundles);
        if (!dry_run && !write_bundle(user, each, &bundle, path))
            return false;
        printf("%s commits of %s to %s\n", dry_run ? "would write" : "wrote",
               printable(item->path.bytes), printable(path));
        bundle.length = 0;
    }
    return true;
}
