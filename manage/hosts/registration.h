/* What makes one host, in one scope, run the guard: an entry in its settings, or a module. */
#ifndef POLICYC_REGISTRATION_H
#define POLICYC_REGISTRATION_H

#include "manage/hosts/agents.h"
#include "manage/hosts/settings.h"

typedef enum { FOR_USER, FOR_PROJECT, FOR_TEAM, FOR_MACHINE } install_scope;

typedef struct {
    const agent *host;
    install_scope scope;
    const char *project; /* FOR_PROJECT and FOR_TEAM; otherwise NULL */
    const char *path;    /* of the host's file */
    const char *guard;
    bool attended;
} registration;

/* The user's if `project` is NULL, or else that project's own. */
registration registration_of(const agent *host, const char *project);

/* Its `path` is NULL if the host has no such scope. */
registration registration_in(install_scope scope, const agent *host, const char *project);

/* What follows the host's name in the `policyc install` that writes it. */
const char *scope_options(install_scope scope);

/* Quiet: whether its file has anything of this scope's. */
bool is_registered(const registration *subject);

/* Whether nothing but our entries is ever in its file. */
bool owns_file(const registration *subject);

/* Changes the path to where an earlier release registered. False if there is nothing of ours. */
bool find_former_registration(registration *subject);

/* A sentence on where in its repository a project's guard does not hold; or NULL. */
const char *project_limit(const registration *subject);

/* Whether what is registered there now has --attended. */
bool is_attended(const registration *present);

/* What `install` writes. The entry is a new reference. */
json_t *wanted_entry(const registration *wanted, const char *event);
char *wanted_loader(const registration *wanted);
bool is_our_loader(const char *text);

/* One of our entries, and where it stands. `group` is NULL if the host has no groups. */
typedef struct {
    const node *entry, *group;
    size_t entry_index, group_index;
} hook_place;

typedef VECTOR(hook_place) hook_places;

hook_places our_entries(const settings *file, const registration *at, const char *event);

/* The same, for the entries that have `mark` in their program or command line. */
hook_places entries_naming(const settings *file, const agent *host, const char *event,
                           const char *mark);
const char *entry_program(const node *entry);

/* Whether a matcher keeps it from some tools. */
bool is_narrowed(hook_place place);

/* The host's file as it should be. They fail, having said why, if it cannot be edited safely.
 * After unregistering, `bytes` is NULL if the file should not exist. */
bool registered_text(const registration *wanted, buffer *text);
bool unregistered_text(const registration *unwanted, buffer *text);

/* A word as a shell must be given it. */
const char *shell_word(const char *word);

#endif
