/* See grants.h. Whatever is wrong with a file, it grants nothing. */
#include "store/grants.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/json.h"
#include "core/sha256.h"
#include "core/text.h"
#include "core/xdg.h"

#define NOT_A_GRANT "it is not the JSON of a grant"

enum { MAX_TOKENS = 64 };

const char *const grant_kind_words[] = {"call", "rule", "root", NULL};

typedef struct {
    char texts[MAX_GRANT_FILE];
    size_t texts_length;
    pg_json json;
    pg_json_value tokens[MAX_TOKENS];
} grant_file;

short_id id_of(pg_text subject, pg_text rule) {
    short_id id = {{0}};
    memcpy(id.text, pg_sha256((pg_text[]){subject, rule}, 2).hex, GRANT_ID_LENGTH);
    return id;
}

bool find_grants_folder(char path[PG_MAX_PATH]) {
    if (!pg_xdg_folder(PG_XDG_STATE, path) ||
        strlen(path) + sizeof GRANTS_FOLDER "/" GRANT_SUFFIX + GRANT_ID_LENGTH > PG_MAX_PATH)
        return false;
    stpcpy(path + strlen(path), GRANTS_FOLDER);
    return true;
}

static const pg_json_value *member(const grant_file *file, const char *key) {
    return pg_json_get(&file->json, file->json.root, key);
}

static const char *text_member(grant_file *file, const char *key) {
    if (!pg_json_is_text(&file->json, member(file, key)))
        return "";
    char *text = file->texts + file->texts_length;
    file->texts_length += pg_json_unescape(&file->json, member(file, key), text) + 1;
    return text;
}

/* This and the next two return the fault, or NULL. */
static const char *read_members(grant_file *file, grant *found) {
    long long version = 0;
    pg_json_integer(&file->json, member(file, "version"), &version);
    if (version != GRANT_VERSION)
        return version > GRANT_VERSION ? "it is from a later version" : "it has no version";
    size_t kind = 0;
    while (grant_kind_words[kind] &&
           !pg_json_equals(&file->json, member(file, "kind"), grant_kind_words[kind]))
        kind++;
    if (!grant_kind_words[kind])
        return "it is of no known kind";
    found->kind = (grant_kind)kind;
    found->project = text_member(file, "project");
    found->rule = kind == GRANT_ROOT ? "" : text_member(file, "rule");
    found->root = kind == GRANT_ROOT ? text_member(file, "root") : "";
    found->call = kind == GRANT_CALL ? text_member(file, "call") : "";
    found->input = kind == GRANT_CALL ? text_member(file, "input") : "";
    bool is_whole = pg_json_integer(&file->json, member(file, "expires"), &found->expires) &&
                    *found->project == '/' &&
                    (kind == GRANT_ROOT ? *found->root == '/' : *found->rule != '\0') &&
                    (kind != GRANT_CALL || *found->call);
    return is_whole ? NULL : "a member is missing or wrong";
}

const char *parse_grant(pg_text json, grant *found) {
    static grant_file file;
    if (json.length > MAX_GRANT_FILE ||
        pg_json_parse(&file.json, json.bytes, json.length, file.tokens, MAX_TOKENS) != PG_JSON_OK)
        return NOT_A_GRANT;
    file.texts_length = 0;
    return read_members(&file, found);
}

static const char *read_grant(int descriptor, grant *found) {
    static char bytes[MAX_GRANT_FILE];
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a plain file that can be read";
    if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
        return "another user can change it";
    ssize_t length = read(descriptor, bytes, sizeof bytes);
    return length == status.st_size ? parse_grant((pg_text){bytes, (size_t)length}, found)
                                    : NOT_A_GRANT;
}

static bool read_id(const char *name, short_id *id) {
    if (strspn(name, "0123456789abcdef") != GRANT_ID_LENGTH ||
        strcmp(name + GRANT_ID_LENGTH, GRANT_SUFFIX) != 0)
        return false;
    memcpy(id->text, name, GRANT_ID_LENGTH);
    return true;
}

bool each_grant(grant_visitor *visit, void *context) {
    char path[PG_MAX_PATH];
    if (!find_grants_folder(path))
        return true;
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        grant found = {0};
        if (!read_id(entry->d_name, &found.id))
            continue;
        int descriptor = openat(dirfd(folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0 && errno == ENOENT)
            continue;
        found.fault = read_grant(descriptor, &found);
        if (descriptor >= 0)
            close(descriptor);
        visit(context, &found);
    }
    closedir(folder);
    return true;
}

bool remove_grant(short_id id) {
    char path[PG_MAX_PATH];
    if (!find_grants_folder(path))
        return false;
    stpcpy(stpcpy(stpcpy(path + strlen(path), "/"), id.text), GRANT_SUFFIX);
    return unlink(path) == 0;
}
