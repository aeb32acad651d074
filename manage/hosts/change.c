/* An edit of ours touches one region of a file, so its diff is one hunk. */
#include "manage/hosts/change.h"
#include "base/files.h"
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONTEXT_LINES = 3, NEW_FILE_MODE = 0644, NEW_FOLDER_MODE = 0755 };

bool begin_change(change *planned, const char *path) {
    *planned = (change){.path = path};
    if (path_exists(path)) {
        append_text(&planned->before, "");
        return read_file(path, &planned->before);
    }
    return !entry_exists(path) || complain("%s is a link to a file that does not exist", path);
}

bool changes_anything(const change *planned) {
    const buffer *before = &planned->before;
    const buffer *after = &planned->after;
    if (!before->bytes || !after->bytes)
        return before->bytes != after->bytes;
    return before->length != after->length ||
           memcmp(before->bytes, after->bytes, after->length) != 0;
}

static strings lines_of(const char *text) {
    strings lines = {0};
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        PUSH(lines, copy_text(text, length - (length && text[length - 1] == '\r')));
        text += length + (text[length] != '\0');
    }
    return lines;
}

static void print_lines(char sign, strings lines, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        int tabs = (int)strspn(lines.items[i], "\t");
        printf("%c%.*s%s\n", sign, tabs, lines.items[i], printable(lines.items[i] + tabs));
    }
}

void print_diff(const change *planned) {
    strings old = lines_of(planned->before.bytes);
    strings new = lines_of(planned->after.bytes);
    size_t shorter = old.count < new.count ? old.count : new.count;
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && strcmp(old.items[head], new.items[head]) == 0)
        head++;
    while (head + tail < shorter &&
           strcmp(old.items[old.count - 1 - tail], new.items[new.count - 1 - tail]) == 0)
        tail++;
    size_t first = head > CONTEXT_LINES ? head - CONTEXT_LINES : 0;
    size_t hidden = tail > CONTEXT_LINES ? tail - CONTEXT_LINES : 0;
    const char *path = printable(planned->path);
    printf("--- %s\n+++ %s\n@@ -%zu,%zu +%zu,%zu @@\n", planned->before.bytes ? path : "/dev/null",
           planned->after.bytes ? path : "/dev/null", first + (old.count > 0),
           old.count - hidden - first, first + (new.count > 0), new.count - hidden - first);
    print_lines(' ', old, first, head);
    print_lines('-', old, head, old.count - tail);
    print_lines('+', new, head, new.count - tail);
    print_lines(' ', old, old.count - tail, old.count - hidden);
}

static bool is_as_planned(const change *planned) {
    change since;
    if (!begin_change(&since, planned->path))
        return false;
    since.after = planned->before;
    return !changes_anything(&since) ||
           complain("%s has just changed; run this again", planned->path);
}

bool make_change(const change *planned, bool backup) {
    const char *path = planned->path;
    const buffer *after = &planned->after;
    if (!is_as_planned(planned))
        return false;
    if (!planned->before.bytes)
        return make_folders(parent_folder(path), NEW_FOLDER_MODE) &&
               write_file(path, after->bytes, after->length, NEW_FILE_MODE);
    struct stat status;
    const char *target = real_path(path);
    if (!target || stat(target, &status) != 0 || access(target, W_OK) != 0)
        return cannot("write", path);
    if (backup && !write_file_like(format("%s" BACKUP_SUFFIX, path), planned->before.bytes,
                                   planned->before.length, &status))
        return false;
    if (after->bytes)
        return write_file_like(target, after->bytes, after->length, &status);
    return unlink(path) == 0 || cannot("remove", path);
}
