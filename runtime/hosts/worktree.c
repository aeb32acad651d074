/* Where a call runs, and which project it belongs to. The agent chooses the first, by `cd` or by an
 * argument, so the second must come from something that it cannot choose. */
#include <stdlib.h>

#include "core/path.h"
#include "hosts/paths.h"
#include "hosts/payload.h"

static const pg_json_value *member(const hook_call *hook, const char *key) {
    return pg_json_get(&hook->envelope, hook->envelope.root, key);
}

/* The nearest folder at or above `start`, and below HOME, that has .git; else empty. */
static pg_text repository_of(const request *r, pg_text start) {
    return r->world->find_repository(start, r->call.home);
}

static pg_text project_around(const request *r, pg_text start) {
    pg_text repository = text_begins(start, "/") ? repository_of(r, start) : text_of("");
    return repository.length ? repository : start;
}

pg_text project_of(const request *r) {
    return r->call.worktree.length ? r->call.worktree : project_around(r, r->call.cwd);
}

/* Someone who tries a saved payload by hand is not in the folder where its run began. No live call
 * looks like this: its folder exists, and so does the transcript that it names. */
static bool is_saved_payload(hook_call *hook, pg_text own) {
    request *r = &hook->request;
    const pg_json_value *transcript = member(hook, "transcript_path");
    return pg_json_is_text(&hook->envelope, transcript) &&
           !r->world->exists(unescaped(r, &hook->envelope, transcript)) &&
           (!r->world->exists(r->call.cwd) || !repository_of(r, own).length);
}

static bool locate_by_own_folder(hook_call *hook) {
    request *r = &hook->request;
    pg_text own = r->world->own_folder(r->memory);
    if (!own.length)
        return refuse_opaque(r, "The folder where this run began is gone.", "Start a new run.");
    if (!text_equals(own, r->call.cwd) && !is_saved_payload(hook, own))
        r->call.worktree = project_around(r, own);
    return true;
}

/* Each open folder is a root, and the one that holds cwd, or else the first, is the worktree. */
static bool locate_by_roots(hook_call *hook) {
    request *r = &hook->request;
    const char *key = hook->host->project_key;
    const pg_json_value *list = member(hook, key);
    pg_text *roots = (void *)take(r, pg_json_count(list) * sizeof *roots);
    r->call.roots = roots;
    for (const pg_json_value *item = pg_json_first(list); item; item = pg_json_next(list, item)) {
        pg_text folder = {"", 0};
        if (!read_folder(r, &hook->envelope, item, key, &folder))
            return false;
        if (!folder.length)
            continue;
        if (!r->call.cwd.length)
            r->call.cwd = folder;
        folder = roots[r->call.root_count++] = project_around(r, folder);
        if (!r->call.worktree.length || pg_path_is_inside(r->call.cwd, folder))
            r->call.worktree = folder;
    }
    /* With no folder open, nothing is the agent's own. */
    if (!r->call.worktree.length)
        r->call.worktree = text_of("/");
    return true;
}

bool locate(hook_call *hook) {
    request *r = &hook->request;
    project_source source = hook->host->project;
    pg_text start = {"", 0}, launched = {"", 0};
    if (!read_folder(r, &hook->envelope, member(hook, "cwd"), "cwd", &r->call.cwd) ||
        !read_folder(r, &hook->envelope, member(hook, "launched_in"), "launched_in", &launched) ||
        !read_folder(r, &hook->envelope, member(hook, "started_in"), "started_in", &start) ||
        (source == PROJECT_IN_ROOTS && !locate_by_roots(hook)))
        return false;
    if (!text_begins(r->call.cwd, "/"))
        return REFUSE_MALFORMED(r, "\"cwd\" is ", r->call.cwd.length ? "relative" : "missing");
    if (launched.length) /* policy-launch's grant, whatever repository lies around it */
        r->call.worktree = launched;
    else if (start.length)
        r->call.worktree = project_around(r, start);
    else if (source == PROJECT_IN_VARIABLE)
        r->call.worktree = project_around(r, r->world->variable(hook->host->project_key));
    else if (source == PROJECT_IN_OWN_FOLDER)
        return locate_by_own_folder(hook);
    return true;
}

pg_text real_folder(request *r, pg_text folder) {
    char *spelled = take(r, folder.length + 1), *real = take(r, PG_MAX_PATH);
    if (folder.length)
        memcpy(spelled, folder.bytes, folder.length);
    spelled[folder.length] = '\0';
    return realpath(spelled, real) ? text_of(real) : folder;
}

bool lies_in_project(request *r, const char *path) {
    pg_text project = real_folder(r, project_of(r));
    return pg_path_is_inside(real_folder(r, text_of(path)), project) &&
           !pg_path_is_inside(real_folder(r, r->call.home), project);
}
