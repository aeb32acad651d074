/* Finds a run's repository, and hands the run to the part that knows its action. */
#include "judge/programs/repository.h"
#include "judge/expand/expand.h"

static bool is_set(judge *j, value name) {
    return pg_trie_find(j->walk.state->variables, name) || pg_host_variable(j, name).text;
}

/* The git that we ask would look at another repository than the command's. */
static bool is_redirected(judge *j, const invocation *run) {
    for (uint32_t i = 0; i < run->word_count; i++)
        if (STARTS(run->words[i], "--git-dir") || STARTS(run->words[i], "--work-tree") ||
            STARTS(run->words[i], "--namespace") ||
            pg_glob(LITERAL("core.worktree=*"), run->words[i], true))
            return true;
    return is_set(j, LITERAL("GIT_DIR")) || is_set(j, LITERAL("GIT_WORK_TREE")) ||
           is_set(j, LITERAL("GIT_INDEX_FILE"));
}

value pg_repository_of_run(judge *j, const invocation *run) {
    if (is_vague_path(run->folder) || !pg_can_look(j) || is_redirected(j, run) ||
        pg_inspect(j, run->folder).kind != PG_FILE_FOLDER || pg_may_be_gone(j, run->folder))
        return EMPTY_VALUE;
    value repository = pg_repository_of(j, run->folder);
    return repository.length && pg_root_of(j, repository).length ? repository : EMPTY_VALUE;
}

void pg_save_all_work(judge *j, value repository) {
    pg_tell_save(j, PG_SAVE_FILES, repository, EMPTY_VALUE);
    pg_tell_save(j, PG_SAVE_STAGED, repository, EMPTY_VALUE);
    pg_tell_save(j, PG_SAVE_STASH, repository, EMPTY_VALUE);
}

/* Even without --force, its ignored files go with it. */
static recovery drop_worktree(judge *j, const invocation *run) {
    word_list named = pg_arguments_in(j, run, ROLE_PATH);
    if (named.count != 1 || named.items[0].length == 0 || named.items[0].length > PG_MAX_PATH ||
        !pg_can_look(j))
        return CANNOT_TELL;
    value path = pg_resolve(j, named.items[0], true).path;
    if (is_vague_path(path) || is_within(pg_worktree(j), path))
        return CANNOT_TELL;
    /* Git also takes the end of a worktree's path for it. */
    bool is_spelled_out = byte_at(named.items[0], 0) == '/' || STARTS(named.items[0], "../");
    if (pg_probe_path(j, path).missing && is_spelled_out && !pg_may_have_changed(j, path))
        return LOSES_NOTHING;
    bool is_new = pg_probe_path(j, path).missing && pg_may_have_changed(j, path);
    if (!pg_root_of(j, path).length || (!is_new && pg_git_folder(j, path).length == 0))
        return CANNOT_TELL;
    pg_tell_save(j, PG_SAVE_FILES, path, EMPTY_VALUE);
    pg_tell_save(j, PG_SAVE_STAGED, path, EMPTY_VALUE);
    pg_save_moved(j, path);
    pg_note_change(j, (change){.path = path, .removes = true});
    return NEEDS_COPY;
}

/* A linked worktree in scratch shares its branches with a repository elsewhere. */
static bool has_throwaway_branches(judge *j, const invocation *run) {
    if (is_vague_path(run->folder) || !pg_can_look(j) || is_redirected(j, run) ||
        pg_may_have_changed(j, run->folder) || !pg_is_throwaway(j, run->folder))
        return false;
    value repository = pg_repository_of(j, run->folder);
    return repository.length == 0 ||
           pg_inspect(j, pg_path_below(j, repository, LITERAL(".git"))).kind == PG_FILE_FOLDER;
}

static recovery judge_action(judge *j, const invocation *run) {
    bool discards = does(run, DISCARDS_TREE) || does(run, DISCARDS_FILES) || does(run, CLEANS) ||
                    does(run, CLEANS_IGNORED) || does(run, REVERTS_EDITS);
    bool drops = does(run, DROPS_BRANCH) || does(run, MOVES_BRANCH) || does(run, FETCHES_REFS) ||
                 does(run, DROPS_STASH) || does(run, DROPS_STASHES);
    if (does(run, DROPS_WORKTREE))
        return drop_worktree(j, run);
    value repository =
        discards || drops || does(run, UNSTAGES) ? pg_repository_of_run(j, run) : EMPTY_VALUE;
    if (repository.length && does(run, UNSTAGES))
        pg_tell_save(j, PG_SAVE_STAGED, repository, EMPTY_VALUE);
    if (repository.length == 0 && does(run, DROPS_BRANCH) && has_throwaway_branches(j, run))
        return LOSES_NOTHING;
    if (repository.length == 0 || !(discards || drops))
        return CANNOT_TELL;
    recovery of_files = discards ? pg_judge_discard(j, run, repository) : LOSES_NOTHING;
    recovery of_commits = drops ? pg_judge_branches(j, run, repository) : LOSES_NOTHING;
    return of_files < of_commits ? of_files : of_commits;
}

void pg_judge_repository(judge *j, invocation *run) {
    if (run->asks_help || !j->call->world)
        return;
    run->folder = pg_resolve(j, LITERAL("."), true).path;
    j->ruling.scope->recovery = judge_action(j, run);
    pg_judge_possible_force(j, run);
    if (j->around.unreachable || !runs_here(j))
        return;
    j->disk.git.moved_work |= does(run, MOVES_WORK);
    j->disk.git.changed_tree |= does(run, DISCARDS_TREE) || does(run, CLEANS) ||
                                does(run, CLEANS_IGNORED) ||
                                (does(run, SWITCHES) && !has_role(run, ROLE_BRANCH));
    j->disk.git.moved_refs |= does(run, FETCHES_REFS) || does(run, MOVES_BRANCH);
    if (does(run, SWITCHES))
        pg_note_switch(j, run);
}
