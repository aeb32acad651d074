/* See digest.h. */
#include "base/digest.h"
#include "base/files.h"
#include <limits.h>
#include <sha2.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *text_digest(const char *text) {
    return SHA256Data((const uint8_t *)text, strlen(text),
                      allocate(SHA256_DIGEST_STRING_LENGTH, 1));
}

static const char *file_digest(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        char target[PATH_MAX] = "";
        return readlink(path, target, sizeof target - 1) > 0 ? format("link to %s", target)
                                                             : "not a file";
    }
    const char *digest = SHA256File(path, allocate(SHA256_DIGEST_STRING_LENGTH, 1));
    return digest ? digest : "unreadable";
}

const char *path_digest(const char *path) {
    if (!is_folder(path))
        return file_digest(resolved_path(path));
    strings lines = {0};
    EACH (file, files_below(path).items)
        push_string(&lines, format("%s  %s\n", file_digest(join_path(path, file)), file));
    return text_digest(joined(lines.items, ""));
}
