/* Gemini CLI's edit tool, given a relative path that does not exist, looks through the project for
 * a file whose path ends that way: "settings.json" can mean .gemini/settings.json. This is the only
 * place where the guard lists a folder, and so the only one where the C library allocates. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "hosts/paths.h"

/* The host stops after 50, but skips ignored folders, which cannot be told here. */
enum { MAX_FOLDERS = 2048 };

typedef struct {
    pg_text *folders;
    size_t count;
} queue;

static bool is_subfolder(DIR *listing, const char *name) {
    struct stat status;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

static bool add_subfolders(request *r, pg_text folder, queue *pending) {
    DIR *listing = opendir(folder.bytes);
    if (!listing)
        return true;
    const struct dirent *entry = NULL;
    while ((entry = readdir(listing)) && pending->count < MAX_FOLDERS)
        if (is_subfolder(listing, entry->d_name))
            pending->folders[pending->count++] = join(r, folder, text_of(entry->d_name));
    closedir(listing);
    return entry == NULL;
}

void judge_suffix_matches(request *r, pg_text suffix) {
    if (text_begins(suffix, "/") || path_exists(r, join(r, r->call.cwd, suffix)))
        return;
    queue pending = {(void *)take(r, MAX_FOLDERS * sizeof(pg_text)), 1};
    pending.folders[0] = resolve_lexically(r, r->call.cwd, text_of("."));
    pg_text name = text_from(suffix, text_name_offset(suffix));
    for (size_t i = 0; i < pending.count && !is_denied(r); i++) {
        pg_text file = join(r, pending.folders[i], name);
        if (text_ends(file, suffix) && path_exists(r, file))
            judge(r, PG_TOOL_EDIT, file);
        if (!add_subfolders(r, pending.folders[i], &pending))
            refuse_opaque(r,
                          "No file has this path, so the host would choose one that ends with it.",
                          "Give the file's whole path.");
    }
}
