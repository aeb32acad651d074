/* See repository.h. */
#include "launcher/repository.h"
#include "base/child.h"
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/places.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOTE_PREFIX "version 1: "

/* The first line of one of git's link files, after `prefix`; NULL if it is no such file. */
static const char *link_in(const char *file, const char *prefix) {
    char *text = read_regular_file(file, NULL);
    if (!text || !starts_with(text, prefix))
        return NULL;
    text[strcspn(text, "\r\n")] = '\0';
    return text + strlen(prefix);
}

/* Where the worktree's .git file leads, or NULL. */
static const char *linked_folder(const char *worktree) {
    const char *target = link_in(join_path(worktree, ".git"), "gitdir: ");
    if (!target)
        return NULL;
    return resolved_path(target[0] == '/' ? target : join_path(worktree, target));
}

/* Compared by spelling: a link that the agent planted must not make another worktree's entry
 * look like this one's. git writes the path resolved, or relative with leading ../ alone. */
static bool points_back(const char *git_folder, const char *worktree) {
    const char *target = link_in(join_path(git_folder, "gitdir"), ""), *base = git_folder;
    if (!target)
        return false;
    for (; starts_with(target, "../"); target += strlen("../"))
        base = parent_folder(base);
    return equal(target[0] == '/' ? target : join_path(base, target), join_path(worktree, ".git"));
}

const char *main_checkout(const char *worktree) {
    const char *git_folder = linked_folder(worktree);
    if (!git_folder || is_inside(git_folder, worktree) || !points_back(git_folder, worktree))
        return NULL;
    return parent_folder(parent_folder(parent_folder(git_folder)));
}

static const char *note_path(const plan *launch) {
    return format("%s.repository", launch->state);
}

static bool is_own_entry(const char *git_folder, const plan *launch) {
    const char *common = link_in(join_path(git_folder, "commondir"), "");
    return common && points_back(git_folder, launch->worktree) &&
           !is_inside(git_folder, launch->worktree) &&
           equal(join_path(resolved_path(common[0] == '/' ? common : join_path(git_folder, common)),
                           "worktrees"),
                 parent_folder(git_folder));
}

/* An earlier agent may have made it, and pointed it at another repository of the user's. */
static void require_self_contained(const char *dot_git) {
    bool contained = is_folder(dot_git) && !entry_exists(join_path(dot_git, "commondir")) &&
                     !entry_exists(join_path(dot_git, "objects/info/alternates"));
    EACH (name, WORDS("HEAD", "index", "objects", "packed-refs", "refs", "refs/heads", "logs")) {
        const char *path = join_path(dot_git, name);
        contained &= equal(resolved_path(path), path);
    }
    if (!contained)
        refuse("%s is not a plain git directory: it is a file, or has links, a commondir or "
               "alternates. If the agent did not make it, run in a fresh `git clone` of it",
               dot_git);
}

repository find_repository(const plan *launch) {
    const char *dot_git = join_path(launch->worktree, ".git");
    const char *git_folder = linked_folder(launch->worktree);
    const char *before = link_in(note_path(launch), NOTE_PREFIX);
    if (before && !equal(before, git_folder) && points_back(before, launch->worktree))
        refuse("%s no longer leads to %s, and the agent may have changed it. Run no git in the "
               "worktree; replace .git with a file that says \"gitdir: %s\"",
               dot_git, before, before);
    if (git_folder && is_own_entry(git_folder, launch))
        return (repository){LINKED_WORKTREE, git_folder, parent_folder(parent_folder(git_folder))};
    if (!is_inside(git_folder ? git_folder : resolved_path(dot_git), launch->worktree))
        refuse("%s leads to a repository that does not list this worktree. If you moved the "
               "worktree, run `git worktree repair` on it from its repository; for a submodule, "
               "make one with `git worktree add`",
               dot_git);
    if (!entry_exists(dot_git))
        return (repository){NO_REPOSITORY, dot_git, launch->worktree};
    require_self_contained(dot_git);
    return (repository){PLAIN_CHECKOUT, dot_git, dot_git};
}

strings tracked_among(const plan *launch, strings names) {
    strings words = {0};
    if (!names.count || launch->git.kind == NO_REPOSITORY)
        return words;
    push_strings(&words, WORDS("ls-files", "-z", "--"));
    push_strings(&words, names.items);
    return git_lines(launch->git.git_folder, words.items, '\0');
}

void remember_repository(const plan *launch) {
    if (launch->git.kind != LINKED_WORKTREE)
        return;
    const char *note = format(NOTE_PREFIX "%s\n", launch->git.git_folder);
    require(write_file(note_path(launch), note, strlen(note), PRIVATE_FILE_MODE));
}

bool link_intact(const plan *launch) {
    return launch->git.kind != LINKED_WORKTREE ||
           equal(linked_folder(launch->worktree), launch->git.git_folder);
}

/* By key, in lower case. Outside a sandbox, git is pointed only at a repository that the agent
 * cannot write. */
static json_t *users_settings(const plan *launch) {
    bool linked = launch->git.kind == LINKED_WORKTREE;
    buffer said = {0};
    run_child(&(child){
        .argv = WORDS(SYSTEM_GIT, "config", "--null", "--get-regexp",
                      "^(user\\.(name|email)|core\\.excludesfile)$"),
        .environment =
            WORDS(format("HOME=%s", launch->home), format("XDG_CONFIG_HOME=%s", config_home()),
                  format("GIT_DIR=%s", linked ? launch->git.git_folder : "/dev/null")),
        .folder = "/",
        .output = &said});
    json_t *settings = json_object();
    for (const char *entry = said.bytes; entry < said.bytes + said.length;
         entry += strlen(entry) + 1) { /* KEY\nVALUE\0 */
        const char *end = strchr(entry, '\n');
        if (end)
            json_object_setn_new(settings, entry, (size_t)(end - entry),
                                 json_string_nocheck(end + 1));
    }
    return settings;
}

const char *config_quoted(const char *value) {
    char *quoted = allocate(2 * strlen(value) + 1, 1), *end = quoted;
    for (; *value; value++) {
        if (strchr("\\\"\n", *value))
            *end++ = '\\';
        *end++ = (char)(*value == '\n' ? 'n' : *value);
    }
    return quoted;
}

bool write_git_settings(const plan *launch) {
    const char *folder = has_private_git(launch) ? join_path(launch->run_state, ".config/git")
                                                 : in_run(launch, "settings/git");
    const json_t *settings = users_settings(launch);
    const char *config = "[user]\n";
    bool named = true;
    EACH (key, WORDS("name", "email")) {
        const char *value = json_string_value(json_object_get(settings, format("user.%s", key)));
        if (value)
            config = format("%s\t%s = \"%s\"\n", config, key, config_quoted(value));
        named &= value != NULL;
    }
    require(create_file(join_path(folder, "config"), config, strlen(config), PRIVATE_FILE_MODE));

    const char *ignore = json_string_value(json_object_get(settings, "core.excludesfile"));
    ignore = ignore ? with_home(ignore) : join_path(config_home(), "git/ignore");
    const char *patterns = read_regular_file(ignore, NULL);
    require(create_file(join_path(folder, "ignore"), patterns ? patterns : "",
                        patterns ? strlen(patterns) : 0, 0400));
    return named;
}
