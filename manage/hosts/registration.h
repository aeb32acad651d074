/* What makes one host, in one scope, run the guard: an entry in its settings, or a module. */
#ifndef POLICYC_REGISTRATION_H
#define POLICYC_REGISTRATION_H

#include "manage/hosts/agents.h"
#include "manage/hosts/settings.h"

struct registration {
    const agent *host;
    const char *project; /* NULL for the user's scope */
    const char *path;    /* of the host's file */
    const char *guard;
    bool attended;
};

registration registration_of(const agent *host, const char *project);

/* What `install` writes. The entry is a new reference. */
json_t *wanted_entry(const registration *wanted);
char *wanted_loader(const registration *wanted);
bool is_our_loader(const char *text);

/* One of our entries, and where it stands. `group` is NULL if the host has no groups. */
typedef struct {
    const node *entry, *group;
    size_t entry_index, group_index;
} hook_place;

typedef VECTOR(hook_place) hook_places;

hook_places our_entries(const settings *file, const agent *host, const char *event);

/* Whether a matcher keeps it from some tools. */
bool is_narrowed(hook_place place);

/* The host's file as it should be. They fail, having said why, if it cannot be edited safely.
 * After unregistering, `bytes` is NULL if the file should not exist. */
bool registered_text(const registration *wanted, buffer *text);
bool unregistered_text(const registration *unwanted, buffer *text);

/* A word as a shell must be given it. */
const char *shell_word(const char *word);

#endif
