/* A breadth-first search that follows no link to a folder. This is the only place where the guard
 * lists a folder, for which the C library allocates. */
#include "world/suffix_search.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/path.h"
#include "core/text.h"

/* Gemini CLI stops after 50, but skips ignored folders, which cannot be told here. */
enum { MAX_FOLDERS = 2048 };

typedef struct {
    pg_text *folders; /* terminated */
    size_t count;
} folder_queue;

static bool is_subfolder(DIR *listing, const char *name) {
    struct stat status;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

/* False if the queue or the memory is full. */
static bool add_subfolders(arena *memory, pg_text folder, folder_queue *queue) {
    DIR *listing = opendir(folder.bytes);
    if (!listing)
        return true;
    const struct dirent *entry = NULL;
    while ((entry = readdir(listing)) && queue->count < MAX_FOLDERS) {
        if (!is_subfolder(listing, entry->d_name))
            continue;
        pg_text subfolder = pg_path_join(memory, folder, text_of(entry->d_name));
        if (!subfolder.bytes)
            break;
        queue->folders[queue->count++] = subfolder;
    }
    closedir(listing);
    return entry == NULL;
}

bool find_by_suffix(arena *memory, pg_text folder, pg_text suffix, file_visitor *visit,
                    void *context) {
    assert(text_begins(folder, "/"));
    folder_queue queue = {arena_take(memory, MAX_FOLDERS * sizeof *queue.folders), 0};
    char *first = arena_take(memory, folder.length + 1);
    if (!queue.folders || !first)
        return false;
    memcpy(first, folder.bytes, folder.length);
    first[folder.length] = '\0';
    queue.folders[queue.count++] = (pg_text){first, folder.length};

    pg_text name = text_from(suffix, text_name_offset(suffix));
    for (size_t i = 0; i < queue.count; i++) {
        pg_text file = pg_path_join(memory, queue.folders[i], name);
        if (!file.bytes)
            return false;
        if (text_ends(file, suffix) && access(file.bytes, F_OK) == 0 && !visit(context, file))
            return true;
        if (!add_subfolders(memory, queue.folders[i], &queue))
            return false;
    }
    return true;
}
