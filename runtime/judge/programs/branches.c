/* Git's commands that drop commits: of a branch that is deleted or moved, or of the stash. */
#include "judge/programs/repository.h"

#define HEADS "refs/heads/"

static bool is_listed(const word_list *list, value item) {
    for (uint32_t i = 0; i < list->count; i++)
        if (same_text(list->items[i], item))
            return true;
    return false;
}

static value short_name(value ref) {
    return STARTS(ref, HEADS)      ? after(ref, sizeof HEADS - 1)
           : STARTS(ref, "heads/") ? after(ref, sizeof "heads/" - 1)
                                   : ref;
}

static value full_name(judge *j, value name) {
    return STARTS(name, "refs/") ? name : pg_concat(j, LITERAL(HEADS), name);
}

/* Where no remote names one, a lone branch with one of the usual names is the default. */
static bool is_default(judge *j, const branch_state *branches, value name) {
    name = short_name(name);
    if (IS(name, "main") || IS(name, "master") || is_listed(&branches->defaults, name))
        return true;
    return branches->defaults.count == 0 && IS_AMONG(name, "trunk develop default mainline ") &&
           !is_listed(&branches->refs, full_name(j, LITERAL("main"))) &&
           !is_listed(&branches->refs, full_name(j, LITERAL("master")));
}

/* Whether git would take the word for just that branch, and not as @{-1} or HEAD. */
static bool is_plain_name(value name) {
    return name.length && !(name.flags & (VALUE_UNKNOWN | VALUE_PATTERN)) && !has_byte(name, '@') &&
           name.text[0] != '-' && !IS(name, "HEAD");
}

/* A branch that the call has dropped already keeps no other's commits alive. */
static fact is_last_holder(judge *j, value repository, value ref) {
    word_list others = {0}, *dropped = &j->disk.git.dropped;
    if (!is_listed(dropped, ref))
        pg_push(j, dropped, ref);
    keep(j);
    spend(j, dropped->count);
    for (uint32_t i = 0; i < dropped->count; i++)
        pg_push(j, &others, pg_concat(j, LITERAL("--exclude="), dropped->items[i]));
    pg_push(j, &others, LITERAL("--glob=refs/heads"));
    pg_push(j, &others, LITERAL("--tags"));
    pg_push(j, &others, LITERAL("--remotes"));
    return pg_has_own_commits(j, repository, ref, &others);
}

static recovery drop_branches(judge *j, const invocation *run, value repository,
                              const branch_state *branches) {
    word_list names = pg_arguments_in(j, run, ROLE_BRANCH);
    recovery worst = is_work_unmoved(j) ? LOSES_NOTHING : NEEDS_COPY;
    bool any = !is_work_unmoved(j); /* it may have been renamed */
    for (uint32_t i = 0; i < names.count; i++) {
        value ref = full_name(j, names.items[i]);
        if (!STARTS(ref, HEADS) || IS(names.items[i], "HEAD"))
            return CANNOT_TELL;
        any |= !is_plain_name(names.items[i]);
    }
    for (uint32_t i = 0; i < branches->refs.count; i++) {
        value ref = branches->refs.items[i];
        bool named = is_listed(&names, ref) || is_listed(&names, short_name(ref));
        if (!STARTS(ref, HEADS) || !(named || any) ||
            (named && is_last_holder(j, repository, ref) == FACT_NO))
            continue;
        if (named && is_default(j, branches, ref))
            return CANNOT_TELL;
        pg_tell_save(j, PG_SAVE_REF, repository, ref);
        worst = NEEDS_COPY;
    }
    if (!is_work_unmoved(j))
        pg_save_all_work(j, repository);
    return worst;
}

/* `start` is what rev-list must not count: where the branch will be. */
static recovery move_branch(judge *j, value repository, const branch_state *branches, value name,
                            value start) {
    value ref = full_name(j, name);
    if (!is_plain_name(name))
        return CANNOT_TELL;
    fact drops = FACT_NO;
    if (is_listed(&branches->refs, ref))
        drops = pg_has_own_commits(j, repository, ref, &(word_list){&start, 1, 1});
    if (drops == FACT_NO)
        return is_work_unmoved(j) ? LOSES_NOTHING : CANNOT_TELL;
    pg_tell_save(j, PG_SAVE_REF, repository, ref);
    if (!is_default(j, branches, name))
        return NEEDS_COPY;
    if (drops == FACT_YES)
        pg_raise(j, FINDING_DROPS_DEFAULT_COMMITS);
    return CANNOT_TELL;
}

static recovery move_named_branch(judge *j, const invocation *run, value repository,
                                  const branch_state *branches) {
    word_list names = pg_arguments_in(j, run, ROLE_BRANCH),
              starts = pg_arguments_in(j, run, ROLE_REVISION);
    value start = starts.count                ? starts.items[0]
                  : j->disk.git.branch.length ? j->disk.git.branch
                                              : LITERAL("HEAD");
    if (names.count != 1)
        return CANNOT_TELL;
    return move_branch(j, repository, branches, names.items[0],
                       byte_at(start, 0) == '-' ? UNKNOWN_VALUE : start);
}

/* The operands after the remote. */
static word_list refspecs_of(judge *j, const invocation *run) {
    word_list refspecs = {0};
    bool is_remote = true;
    for (uint32_t i = run->first; i < run->count; i++) {
        if (run->arguments[i].kind != ARGUMENT_OPERAND)
            continue;
        if (!is_remote)
            pg_push(j, &refspecs, run->arguments[i].value);
        is_remote = false;
    }
    return refspecs;
}

/* What the remote has is not known, so commits count as dropped if no remote was seen to have them.
 */
static recovery fetch_over_branches(judge *j, const invocation *run, value repository) {
    word_list refspecs = refspecs_of(j, run);
    recovery worst = LOSES_NOTHING;
    for (uint32_t i = 0; i < refspecs.count; i++) {
        value spec = refspecs.items[i];
        uint32_t colon = find_byte(spec, 0, ':');
        if (colon == spec.length || (byte_at(spec, 0) != '+' && !does(run, MOVES_BRANCH)))
            continue;
        branch_state branches = pg_find_branches(j, repository);
        value target = full_name(j, after(spec, colon + 1));
        worst = branches.known ? worst : CANNOT_TELL;
        for (uint32_t k = 0; k < branches.refs.count; k++) {
            if (!pg_glob(target, branches.refs.items[k], false))
                continue;
            recovery one =
                move_branch(j, repository, &branches, branches.refs.items[k], LITERAL("--remotes"));
            worst = one < worst ? one : worst;
        }
    }
    return worst;
}

/* Each drop renumbers the rest, so only the call's first can be saved by its number. */
static recovery drop_stash(judge *j, const invocation *run, value repository,
                           const branch_state *branches) {
    if (is_work_unmoved(j) && !is_listed(&branches->refs, LITERAL("refs/stash")))
        return LOSES_NOTHING;
    word_list named = pg_arguments_in(j, run, ROLE_REVISION);
    value name = named.count ? named.items[0] : LITERAL("stash@{0}");
    bool is_one = does(run, DROPS_STASH) && !j->disk.git.dropped_stash && !j->around.loop &&
                  !(name.flags & VALUE_UNKNOWN) && pg_glob(LITERAL("stash@{[0-9]}"), name, false);
    j->disk.git.dropped_stash = true;
    if (is_work_unmoved(j))
        pg_tell_save(j, PG_SAVE_STASH, repository, is_one ? name : EMPTY_VALUE);
    else
        pg_save_all_work(j, repository);
    return does(run, DROPS_STASH) ? NEEDS_COPY : CANNOT_TELL;
}

recovery pg_judge_branches(judge *j, const invocation *run, value repository) {
    if (does(run, FETCHES_REFS))
        return fetch_over_branches(j, run, repository);
    branch_state branches = pg_find_branches(j, repository);
    if (!branches.known)
        return CANNOT_TELL;
    if (does(run, DROPS_BRANCH))
        return drop_branches(j, run, repository, &branches);
    return does(run, MOVES_BRANCH) ? move_named_branch(j, run, repository, &branches)
                                   : drop_stash(j, run, repository, &branches);
}

void pg_note_switch(judge *j, const invocation *run) {
    word_list named = pg_arguments_in(j, run, ROLE_BRANCH);
    if (named.count == 0)
        named = pg_arguments_in(j, run, ROLE_REVISION);
    if (named.count == 0 && run->dashes != 0)
        named = pg_arguments_in(j, run, ROLE_NAME_OR_PATH);
    if (named.count != 1 ||
        (has_role(run, ROLE_NAME_OR_PATH) && pg_names_a_path(j, named.items[0])))
        return;
    j->disk.git.branch = named.items[0];
    j->disk.git.may_stay |= j->around.tests == 0;
    keep(j);
}

static bool is_on_default(judge *j, const branch_state *branches, bool as_pushed) {
    value switched = j->disk.git.branch;
    if (switched.length && is_default(j, branches, switched))
        return true;
    return (switched.length == 0 || j->disk.git.may_stay) &&
           is_default(j, branches, as_pushed ? branches->pushed_to : branches->present);
}

bool pg_pushes_to_default(judge *j, const invocation *run) {
    value repository = run->form && does(run, PUSHES) && run->folder.length
                           ? pg_repository_of_run(j, run)
                           : EMPTY_VALUE;
    if (repository.length == 0)
        return false;
    branch_state branches = pg_find_branches(j, repository);
    word_list refspecs = refspecs_of(j, run);
    bool pushes = refspecs.count == 0 && is_on_default(j, &branches, true);
    for (uint32_t i = 0; i < refspecs.count; i++) {
        value spec = after(refspecs.items[i], byte_at(refspecs.items[i], 0) == '+');
        uint32_t colon = find_byte(spec, 0, ':');
        value target = colon < spec.length ? after(spec, colon + 1) : spec;
        /* An unknown name is most often $(git branch --show-current). */
        bool is_present = IS(target, "HEAD") || IS(target, "@") || IS(target, "\xfe");
        pushes |=
            is_present ? is_on_default(j, &branches, false) : is_default(j, &branches, target);
    }
    return pushes;
}
