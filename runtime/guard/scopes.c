/* See scopes.h. */
#include "guard/scopes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/writer.h"
#include "store/installed.h"
#include "tables/image.h"

/* An answer waits this long for the other guard, in one of 256 small files. */
enum { ANSWER_SECONDS = 10, SLOT_DIGITS = 2 };

typedef struct {
    pg_digest question;
    char scope, allowed;
} left_answer;

/* The tables of the latest request that had a project's. */
static struct {
    void *bytes;
    size_t size;
    pg_policy view;
    bool has_own_guard;
} mapped;

bool is_installed_guard(const char *program) {
    return strstr(program, "/" INSTALLATIONS) != NULL;
}

static bool is_users_guard(const char *program) {
    return text_ends(text_of(program), text_of("/" INSTALLATIONS "user/" INSTALLED_GUARD));
}

typedef enum { NO_TABLES, UNUSABLE_TABLES, MAPPED_TABLES } map_result;

static map_result map_tables(pg_text project, const char *kind) {
    char path[PG_MAX_PATH];
    struct stat status;
    if (!find_project_tables(project, kind, path))
        return NO_TABLES;
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? NO_TABLES : UNUSABLE_TABLES;
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof(pg_image))
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return UNUSABLE_TABLES;
    if (mapped.bytes)
        munmap(mapped.bytes, mapped.size);
    mapped.bytes = bytes;
    mapped.size = (size_t)status.st_size;
    return ((const pg_image *)bytes)->size <= mapped.size && pg_open_image(bytes, &mapped.view)
               ? MAPPED_TABLES
               : UNUSABLE_TABLES;
}

/* Without a project's tables its own guard still runs, but a section's rules would be lost. */
static void choose_projects_policy(request *r) {
    char path[PG_MAX_PATH], real[PG_MAX_PATH];
    mapped.has_own_guard = false;
    if (!find_project_tables(text_of(""), "", path) || access(path, F_OK) != 0)
        return;
    writer spelled = {NO_DESCRIPTOR, path, sizeof path - 1, 0, false};
    put_text(&spelled, project_of(r));
    path[spelled.length] = '\0';
    pg_text folder = text_of(realpath(path, real) ? real : path);
    mapped.has_own_guard = map_tables(folder, TABLES_OF_GUARD) == MAPPED_TABLES;
    map_result found = mapped.has_own_guard ? MAPPED_TABLES : NO_TABLES;
    for (; found == NO_TABLES && text_name_offset(folder);
         folder.length = text_name_offset(folder) - 1)
        found = map_tables(folder, TABLES_OF_SECTION);
    if (found == MAPPED_TABLES)
        r->policy = &mapped.view;
    else if (found == UNUSABLE_TABLES)
        refuse_opaque(r, "The guard's tables for this project are damaged.",
                      "Tell the user to run `policyc install` again.");
}

policy_chooser *policy_chooser_of(const char *program) {
    return is_users_guard(program) ? choose_projects_policy : NULL;
}

static int lock_slot(const pg_digest *question) {
    char path[PG_MAX_PATH], name[sizeof "turn-" + SLOT_DIGITS] = "turn-";
    memcpy(name + strlen(name), question->hex, SLOT_DIGITS);
    if (!find_installed(text_of(""), name, path))
        return NO_DESCRIPTOR;
    int file =
        open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0)
        return file;
    close(file);
    return NO_DESCRIPTOR;
}

turn take_turn(const request *r, const guard_options *options, pg_text payload) {
    bool is_users = is_users_guard(options->program);
    turn own = {.descriptor = NO_DESCRIPTOR, .scope = is_users ? 'u' : 'p'};
    if (options->dry_run || payload.length > MAX_PAYLOAD ||
        !(is_users ? mapped.has_own_guard : is_installed_guard(options->program)))
        return own;
    own.question = pg_sha256((pg_text[]){text_of(pg_policy_digest(r->policy)), payload}, 2);
    own.descriptor = lock_slot(&own.question);
    left_answer left;
    struct stat status;
    if (own.descriptor < 0 || pread(own.descriptor, &left, sizeof left, 0) != sizeof left ||
        memcmp(&left.question, &own.question, sizeof own.question) != 0 ||
        left.scope == own.scope || fstat(own.descriptor, &status) != 0 ||
        llabs(time(NULL) - status.st_mtime) > ANSWER_SECONDS || ftruncate(own.descriptor, 0) != 0)
        return own;
    close(own.descriptor);
    return (turn){.order = left.allowed ? OTHER_ALLOWED : OTHER_REFUSED,
                  .descriptor = NO_DESCRIPTOR};
}

void end_turn(const turn *own, bool allowed) {
    if (own->descriptor < 0)
        return;
    left_answer left = {own->question, own->scope, (char)allowed};
    writer out = {own->descriptor, (char *)&left, sizeof left, sizeof left, false};
    flush(&out);
    close(own->descriptor);
}
