/* See draft.h. */
#include "store/saved/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/path.h"
#include "store/saved/tidy.h"

enum { MANIFEST_BUFFER = 64 << 10, CLEARING_MILLISECONDS = 400 };

#define INCOMING "incoming"

pg_text common_path(target_list targets) {
    pg_text common = targets.items[0].path;
    for (size_t i = 1; i < targets.count; i++)
        while (common.length && !pg_path_is_inside(targets.items[i].path, common))
            common = text_slice(common, 0, text_name_offset(common) - 1);
    return common.length ? common : text_of("/");
}

bool fail_draft(draft *d, save_fault fault, pg_text path) {
    save_result *result = d->result;
    if (result->fault)
        return false;
    result->cause = errno;
    result->fault =
        errno == ETIMEDOUT && !d->store->world->milliseconds_left() ? SAVE_TOO_SLOW : fault;
    path = shortened(path, sizeof result->path - 1);
    if (path.length)
        memcpy(result->path, path.bytes, path.length);
    return false;
}

static bool cannot_write(draft *d) {
    return fail_draft(d, SAVE_UNWRITABLE, text_of(d->store->folder));
}

bool is_in_time(draft *d, pg_text path) {
    return d->store->world->milliseconds_left() || fail_draft(d, SAVE_TOO_SLOW, path);
}

bool begin_draft(draft *d, const saved_store *store, const save_order *order, save_result *result) {
    *result = (save_result){0};
    *d = (draft){.store = store, .order = order, .result = result, .top = -1, .folder = -1};
    char *bytes = arena_take(store->memory, MANIFEST_BUFFER);
    d->manifest = (writer){NO_DESCRIPTOR, bytes, MANIFEST_BUFFER, 0, false};
    d->buffer = arena_take(store->memory, COPY_BUFFER);
    if (!bytes || !d->buffer)
        return fail_draft(d, SAVE_TOO_MANY, text_of(""));
    put(&d->manifest, MANIFEST_OPENING);
    return draft_item(d, &(saved_item){.kind = ITEM_CALL,
                                       .mode = order->tool,
                                       .contents = order->tool_name,
                                       .path = order->project,
                                       .detail = order->input});
}

static bool make_folder(int top, const char *name) {
    return mkdirat(top, name, S_IRWXU) == 0 || errno == EEXIST;
}

static bool open_draft(draft *d) {
    if (d->folder >= 0)
        return true;
    if (d->top < 0 && (d->top = open_store(d->store, true)) < 0)
        return cannot_write(d);
    entry_id id = id_of_now();
    for (bool is_new = false; mkdirat(d->top, entry_path(id, true).text, S_IRWXU) != 0; id++) {
        if (errno == EEXIST)
            continue;
        if (errno != ENOENT || is_new || !make_folder(d->top, STORE_ENTRIES))
            return cannot_write(d);
        is_new = true;
    }
    d->id = id;
    d->folder = open_folder(d->top, entry_path(id, true).text);
    if (d->folder >= 0)
        d->manifest.descriptor = create_private(d->folder, MANIFEST_NAME);
    return d->manifest.descriptor >= 0 || cannot_write(d);
}

static bool write_manifest(draft *d) {
    if (!d->order->dry_run)
        return open_draft(d) && (flush(&d->manifest) || cannot_write(d));
    d->manifest.length = 0;
    return true;
}

bool draft_item(draft *d, const saved_item *item) {
    if (d->result->fault ||
        (d->manifest.capacity - d->manifest.length < MAX_ITEM && !write_manifest(d)))
        return false;
    put_item(&d->manifest, item);
    return true;
}

int open_spool(draft *d) {
    int spool = open_draft(d) ? create_private(d->folder, INCOMING) : -1;
    if (spool >= 0 && unlinkat(d->folder, INCOMING, 0) == 0)
        return spool;
    cannot_write(d);
    if (spool >= 0)
        close(spool);
    return -1;
}

typedef struct {
    char text[sizeof STORE_CONTENTS "/" + HASH_LENGTH];
} shared_name;

static shared_name shared_path(const contents_hash *hash) {
    shared_name name;
    stpcpy(stpcpy(name.text, STORE_CONTENTS "/"), hash->text);
    return name;
}

/* Whether the store has these contents, and the draft now too. A power cut can leave them short. */
static bool link_shared(draft *d, const contents_hash *hash, uint64_t size) {
    shared_name shared = shared_path(hash);
    struct stat status;
    if (linkat(d->top, shared.text, d->folder, hash->text, 0) != 0 && errno != EEXIST) {
        /* Past the disk's most links to a file, a new copy takes over. */
        if (errno == EMLINK)
            unlinkat(d->top, shared.text, 0);
        return false;
    }
    if (fstatat(d->folder, hash->text, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(status.st_mode) && (uint64_t)status.st_size == size)
        return true;
    unlinkat(d->top, shared.text, 0);
    unlinkat(d->folder, hash->text, 0);
    return false;
}

/* The entry is whole without this, so a disk that has no hard links only shares nothing. */
static void share(draft *d, const contents_hash *hash) {
    shared_name shared = shared_path(hash);
    if (linkat(d->folder, hash->text, d->top, shared.text, 0) != 0 && errno == ENOENT &&
        make_folder(d->top, STORE_CONTENTS))
        linkat(d->folder, hash->text, d->top, shared.text, 0);
}

static bool close_written(int file, bool is_written) {
    int cause = errno;
    bool is_closed = close(file) == 0;
    errno = is_written ? errno : cause;
    return is_written && is_closed;
}

static bool keep_small(draft *d, pg_text path, file_part *part, contents_hash *hash) {
    if (!pass_over(d->store->world, part, -1, d->buffer, hash))
        return fail_draft(d, SAVE_UNREADABLE, path);
    if (link_shared(d, hash, part->size))
        return true;
    int copy = create_private(d->folder, hash->text);
    if (copy < 0)
        return errno == EEXIST || cannot_write(d);
    if (!close_written(copy, write_whole(copy, d->buffer, part->size)))
        return cannot_write(d);
    share(d, hash);
    return true;
}

/* A clone is read once. A copy is written only if the store lacks it, and is then named for what it
 * holds, since the file may have changed after it was hashed. */
static bool keep_large(draft *d, pg_text path, file_part *part, contents_hash *hash) {
    const world_access *world = d->store->world;
    bool is_clone = false;
    int copy = part->offset ? create_private(d->folder, INCOMING)
                            : create_clone(d->folder, INCOMING, part->file, &is_clone);
    if (copy < 0)
        return cannot_write(d);
    struct stat status;
    if (is_clone && fstat(copy, &status) == 0)
        *part = (file_part){copy, 0, (uint64_t)status.st_size};
    if (!pass_over(world, part, -1, d->buffer, hash))
        return close_written(copy, fail_draft(d, SAVE_UNREADABLE, path));
    if (link_shared(d, hash, part->size))
        return close_written(copy, unlinkat(d->folder, INCOMING, 0) == 0) || cannot_write(d);
    if (!close_written(copy, is_clone || pass_over(world, part, copy, d->buffer, hash)) ||
        renameat(d->folder, INCOMING, d->folder, hash->text) != 0)
        return errno == ETIMEDOUT ? fail_draft(d, SAVE_TOO_SLOW, path) : cannot_write(d);
    share(d, hash);
    return true;
}

static bool keep_contents(draft *d, pg_text path, file_part *part, contents_hash *hash) {
    return open_draft(d) &&
           (part->size <= COPY_BUFFER ? keep_small : keep_large)(d, path, part, hash);
}

bool draft_contents(draft *d, saved_item item, file_part part) {
    contents_hash hash = {{0}};
    d->result->bytes += part.size;
    if (d->order->most_bytes && d->result->bytes > d->order->most_bytes)
        return fail_draft(d, SAVE_TOO_LARGE, item.path);
    if (!d->order->dry_run && !keep_contents(d, item.path, &part, &hash))
        return false;
    item.contents = text_of(hash.text);
    item.size = part.size;
    d->kept++;
    return draft_item(d, &item);
}

static bool publish(draft *d) {
    if (!draft_item(d, &(saved_item){.kind = ITEM_END}) || !write_manifest(d))
        return false;
    int manifest = d->manifest.descriptor;
    d->manifest.descriptor = NO_DESCRIPTOR;
    if (close(manifest) != 0)
        return cannot_write(d);
    entry_id id = d->order->id ? d->order->id : d->id;
    /* No entry is empty, so the rename cannot replace one. */
    for (; renameat(d->top, entry_path(d->id, true).text, d->top, entry_path(id, false).text); id++)
        if (errno != ENOTEMPTY && errno != EEXIST)
            return cannot_write(d);
    d->result->id = id;
    return true;
}

bool end_draft(draft *d) {
    bool is_wanted = d->kept && !d->result->fault;
    bool is_published = is_wanted && !d->order->dry_run && publish(d);

    if (d->manifest.descriptor >= 0)
        close(d->manifest.descriptor);
    if (d->folder >= 0)
        close(d->folder);
    if (d->id && !is_published) {
        if (d->store->world->milliseconds_left() < CLEARING_MILLISECONDS)
            d->store->world->allow_time(CLEARING_MILLISECONDS);
        remove_draft(d->store, d->top, d->id);
    }
    if (d->top >= 0)
        close(d->top);
    return !d->result->fault;
}
