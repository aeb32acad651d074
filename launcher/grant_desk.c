/* See grant_desk.h. */
#include "launcher/grant_desk.h"
#include "base/files.h"
#include "launcher/keeper.h"
#include "launcher/sockets.h"
#include "store/launched.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const plan *launch;
    int client;
    char asked[GRANT_ID_LENGTH + 2]; /* with room to notice a longer question */
} question;

/* In a folder of a repository, `policyc allow` takes the repository for the project. */
static bool bears_on(const plan *launch, const grant *found) {
    return !found->fault && found->expires > time(NULL) &&
           (equal(found->project, launch->worktree) ||
            (found->kind != GRANT_CALL &&
             equal(found->project, nearest_repository(launch->worktree, launch->home))));
}

static const char *line_of(const plan *launch, const grant *found) {
    json_t *fields =
        json_pack("{si ss ss ss ss sI}", "version", GRANT_VERSION, "kind",
                  grant_kind_words[found->kind], "project", launch->worktree, "rule", found->rule,
                  "call", found->call, "expires", (json_int_t)found->expires);
    return fields ? format("%s%s\n", found->id.text, json_dumps(fields, JSON_COMPACT)) : NULL;
}

static void answer(void *context, const grant *found) {
    const question *one = context;
    if (!bears_on(one->launch, found) || found->kind == GRANT_ROOT)
        return;
    const char *reply = NULL;
    if (equal(one->asked, LIST_GRANTS))
        reply = line_of(one->launch, found);
    else if (found->kind == GRANT_CALL && equal(one->asked, found->id.text) &&
             remove_grant(found->id))
        reply = found->id.text;
    if (reply)
        write_all(one->client, reply, strlen(reply));
}

void open_grant_desk(const plan *launch, const char *state_home) {
    int listener = listen_at_path(in_run(launch, LAUNCHED_GRANTS));
    if (fork_helper(listener) != 0) {
        close(listener);
        return;
    }
    setenv("XDG_STATE_HOME", state_home, 1);
    question one = {.launch = launch,
                    .client = accept_in_child(&(int){KEPT_DESCRIPTOR}, 1, &(size_t){0})};
    if (read(one.client, one.asked, sizeof one.asked - 1) > 0)
        each_grant(answer, &one);
    _exit(0);
}

static void name_root(void *context, const grant *found) {
    const plan *launch = *(const plan **)context;
    if (found->kind == GRANT_ROOT && bears_on(launch, found))
        say("the granted root %s stays closed: a sandbox has one worktree", found->root);
}

void name_granted_roots(const plan *launch) {
    each_grant(name_root, &launch);
}
