/* See scopes.h. */
#include "guard/scopes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/writer.h"
#include "store/installed.h"
#include "store/launched.h"
#include "store/lent_tables.h"

/* An answer waits this long for the other guards, in one of 256 small files. */
enum { ANSWER_SECONDS = 10, SLOT_DIGITS = 2 };

enum { NOT_INSTALLED = 0, PROJECTS_GUARD = 1, USERS_GUARD = 2, MACHINES_GUARD = 4 };

/* For the latest request. */
static lent_tables users_tables, projects_tables, machines_tables;
static bool has_other_guard;

bool is_installed_guard(const char *program) {
    return strstr(program, "/" INSTALLATIONS) != NULL;
}

static unsigned char scope_of(const char *program) {
    if (strcmp(program, SYSTEM_GUARD) == 0)
        return MACHINES_GUARD;
    if (text_ends(text_of(program), text_of("/" INSTALLATIONS "user/" INSTALLED_GUARD)))
        return USERS_GUARD;
    return is_installed_guard(program) ? PROJECTS_GUARD : NOT_INSTALLED;
}

static tables_state map_projects_tables(pg_text project, const char *kind) {
    char path[PG_MAX_PATH];
    return find_project_tables(project, kind, path) ? map_tables(&projects_tables, path)
                                                    : NO_TABLES;
}

/* Those of the project's own guard, or else of its entry in the user's policy. Without the first,
 * that guard still runs; but an entry's rules would be lost. */
static tables_state map_nearest_tables(request *r, bool heeds_users_policy) {
    char path[PG_MAX_PATH];
    if (!find_project_tables(text_of(""), "", path) || access(path, F_OK) != 0 ||
        lies_in_project(r, path))
        return NO_TABLES;
    pg_text folder = real_folder(r, project_of(r));
    tables_state found = NO_TABLES;
    if (map_projects_tables(folder, TABLES_OF_GUARD) == MAPPED_TABLES) {
        has_other_guard = true;
        found = MAPPED_TABLES;
    }
    for (; found == NO_TABLES && heeds_users_policy && text_name_offset(folder);
         folder.length = text_name_offset(folder) - 1)
        found = map_projects_tables(folder, TABLES_OF_SECTION);
    return found;
}

typedef struct {
    const pg_policy *first, *second;
} policy_pair;

/* What extends the machine's policy was checked against its locks when it was compiled. */
static policy_pair deciding_policies(const pg_policy *machines, const pg_policy *nearer) {
    if (pg_builds_on(nearer, machines))
        return (policy_pair){nearer, NULL};
    return (policy_pair){machines, pg_builds_on(machines, nearer) ? NULL : nearer};
}

static void combine(request *r, const pg_policy *machines, const pg_policy *nearer) {
    policy_pair deciding = deciding_policies(machines, nearer);
    has_other_guard = true;
    r->policy = r->verdicts_policy = deciding.first;
    r->second_policy = deciding.second;
}

bool take_launched_tables(request_setting *setting, const char *program) {
    char path[PG_MAX_PATH];
    tables_state found = find_launched(program, LAUNCHED_TABLES, path)
                             ? map_tables(&projects_tables, path)
                             : NO_TABLES;
    if (found == MAPPED_TABLES) {
        policy_pair deciding = deciding_policies(setting->policy, &projects_tables.policy);
        setting->policy = deciding.first;
        setting->second_policy = deciding.second;
    }
    return found != UNUSABLE_TABLES;
}

/* Tables that this guard cannot use are left to the guard that has them built in. */
static void add_machines_policy(request *r) {
    if (map_tables(&machines_tables, SYSTEM_TABLES) == MAPPED_TABLES)
        combine(r, &machines_tables.policy, r->policy);
}

static void choose_as_projects_guard(request *r) {
    has_other_guard = true;
    add_machines_policy(r);
}

static void choose_as_users_guard(request *r) {
    has_other_guard = false;
    tables_state found = map_nearest_tables(r, true);
    if (found == MAPPED_TABLES)
        r->policy = r->verdicts_policy = &projects_tables.policy;
    if (found == UNUSABLE_TABLES)
        refuse_opaque(r, "The guard's tables for this project are damaged.",
                      "Tell the user to run `policyc install` again.");
    else
        add_machines_policy(r);
}

static void choose_as_machines_guard(request *r) {
    char path[PG_MAX_PATH];
    has_other_guard = false;
    bool has_users = find_installed(text_of(""), INSTALLED_TABLES, path) &&
                     map_tables(&users_tables, path) == MAPPED_TABLES && !lies_in_project(r, path);
    tables_state found = map_nearest_tables(r, has_users);
    if (found == MAPPED_TABLES)
        combine(r, r->policy, &projects_tables.policy);
    else if (found == NO_TABLES && has_users)
        combine(r, r->policy, &users_tables.policy);
}

policy_chooser *policy_chooser_of(const char *program) {
    static policy_chooser *const choosers[] = {[PROJECTS_GUARD] = choose_as_projects_guard,
                                               [USERS_GUARD] = choose_as_users_guard,
                                               [MACHINES_GUARD] = choose_as_machines_guard};
    return choosers[scope_of(program)];
}

static int lock_slot(const pg_digest *question) {
    char path[PG_MAX_PATH], name[sizeof "turn-" + SLOT_DIGITS] = "turn-";
    memcpy(name + strlen(name), question->hex, SLOT_DIGITS);
    if (!find_among_installed(name, path))
        return NO_DESCRIPTOR;
    int file =
        open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0)
        return file;
    close(file);
    return NO_DESCRIPTOR;
}

static bool is_fresh(int file) {
    struct stat status;
    return fstat(file, &status) == 0 && llabs(time(NULL) - status.st_mtime) <= ANSWER_SECONDS;
}

turn take_turn(request *r, const guard_options *options, pg_text payload) {
    turn own = {.descriptor = NO_DESCRIPTOR, .answer.asked = scope_of(options->program)};
    char folder[PG_MAX_PATH];
    if (options->dry_run || payload.length > MAX_PAYLOAD || !has_other_guard ||
        !find_among_installed("", folder) || lies_in_project(r, folder))
        return own;
    const char *second = r->second_policy ? pg_policy_digest(r->second_policy) : "";
    const pg_text parts[] = {text_of(pg_policy_digest(r->policy)), text_of(second), payload};
    own.answer.question = pg_sha256(parts, COUNT_OF(parts));
    own.descriptor = lock_slot(&own.answer.question);
    left_answer left;
    /* A guard that has been asked this before is now asked about a new call. */
    if (own.descriptor < 0 || pread(own.descriptor, &left, sizeof left, 0) != sizeof left ||
        memcmp(&left.question, &own.answer.question, sizeof left.question) != 0 ||
        (left.asked & own.answer.asked) || !is_fresh(own.descriptor))
        return own;
    own.answer.asked |= left.asked;
    end_turn(&own, left.allowed);
    return (turn){.order = left.allowed ? OTHER_ALLOWED : OTHER_REFUSED,
                  .descriptor = NO_DESCRIPTOR};
}

void end_turn(const turn *own, bool allowed) {
    if (own->descriptor < 0)
        return;
    left_answer left = own->answer;
    left.allowed = allowed;
    writer out = {own->descriptor, (char *)&left, sizeof left, sizeof left, false};
    flush(&out);
    close(own->descriptor);
}
