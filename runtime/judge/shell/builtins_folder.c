/* cd and its kin. A cd may fail and leave the shell where it was, unless the folder is known to
 * exist. It is, if the disk has it and the call has not removed it, or if the call has made it. */
#include "judge/disk/disk.h"
#include "judge/shell/builtins.h"

#define STACK LITERAL("folder stack") /* no variable can have this name */

static void set_folder(judge *j, value folder) {
    const binding *entry = pg_bind_scalar(j, EMPTY_VALUE, folder);
    state *next = pg_change_state(j);
    next->previous_folder = next->folder;
    next->folder = entry;
    if (pg_trie_find(next->variables, LITERAL("PWD")))
        pg_restore_variable(j, LITERAL("PWD"), NULL);
    if (pg_trie_find(next->variables, LITERAL("OLDPWD")))
        pg_restore_variable(j, LITERAL("OLDPWD"), NULL);
}

void pg_enter_folder(judge *j, value path) {
    set_folder(j, pg_resolve(j, path, true).path);
}

static bool is_on_disk(judge *j, value folder) {
    if (is_vague_path(folder) || !pg_can_look(j) || j->disk.git.changed_tree)
        return false;
    value real = pg_resolve(j, folder, true).path;
    pg_file file = pg_inspect(j, real);
    return file.kind == PG_FILE_FOLDER && (file.mode & 0100) && !pg_may_be_gone(j, real) &&
           !pg_may_be_gone(j, folder);
}

/* Where the shell may be in several folders, and the target lies below some of them, it is taken
 * that no program has made it below the others. */
static bool is_meant_elsewhere(judge *j, const binding *folders, value target, value folder) {
    if (folders->count == 1 || byte_at(target, 0) == '/' || is_vague_path(target) ||
        !pg_can_look(j))
        return false;
    if (!is_vague_path(folder) &&
        (!pg_probe_path(j, folder).missing || pg_may_have_changed(j, folder)))
        return false;
    for (uint32_t i = 0; i < folders->count && !IS(pg_basename(target), ".."); i++)
        if (is_on_disk(j, pg_normalize(j, pg_path_below(j, folders->each[i].items[0], target))))
            return byte_at(folder, 0) == '/' && pg_root_of(j, folder).length;
    return false;
}

/* Some folder in the same root; or the folder itself, if a rule might name it. */
static value blurred(judge *j, value folder) {
    value root = byte_at(folder, 0) == '/' ? pg_root_of(j, folder) : EMPTY_VALUE;
    value rest = after(folder, root.length);
    if (root.length == 0 || rest.length == 0 || pg_search(rest, LITERAL("/."), 0) != NOT_FOUND)
        return folder;
    bool is_child = find_byte(rest, 1, '/') == rest.length && !has_byte(rest, PG_UNKNOWN_TEXT);
    return pg_concat(j, (value){root.text, root.length, VALUE_UNKNOWN},
                     is_child ? LITERAL("/\xfe") : LITERAL("/\xfe/\xff"));
}

/* Each `cd a && cmd && cd ..` may leave the shell in one more folder. */
const binding *pg_unite_folders(judge *j, const binding *a, const binding *b, bool widen) {
    enum { EXACT_FOLDERS = 8 };
    const binding *both = pg_unite(j, a, b, widen);
    if (!a || !b || both == a || widen || both->count <= EXACT_FOLDERS)
        return both;
    for (uint32_t i = 0; i < b->count; i++) {
        binding *one = pg_new_binding(j, b->name, 1);
        one->each[0] = b->each[i];
        if (b->each[i].kind == HOLDS_VALUES && pg_unite(j, a, one, false) != a)
            one = pg_bind_scalar(j, b->name, blurred(j, b->each[i].items[0]));
        a = pg_unite(j, a, one, false);
    }
    return a;
}

static bool surely_exists(judge *j, value folder, value present) {
    pg_text home = j->call->home;
    if (is_within(j->disk.start, folder) || is_within(present, folder) ||
        (home.length && home.length == folder.length &&
         !memcmp(home.bytes, folder.text, home.length)))
        return folder.text[0] == '/';
    const made_file *made = j->disk.made ? find_made(j, pg_resolve(j, folder, true).path) : NULL;
    return (made && made->is_folder && !j->disk.lost_folders) || is_on_disk(j, folder);
}

static outcome change_to(judge *j, value target, bool physical) {
    if (target.length > PG_MAX_PATH ||
        (byte_at(target, 0) != '/' && pg_trie_find(j->walk.state->variables, LITERAL("CDPATH"))))
        target = UNKNOWN_VALUE;
    const binding *folders = j->walk.state->folder;
    value present = pg_folder(j);
    const state *before = j->walk.state;
    value folder = physical ? pg_resolve(j, target, true).path : pg_normalize(j, target);
    folder.flags &= VALUE_UNKNOWN | VALUE_PATTERN | VALUE_SPREAD | VALUE_UNLIKELY;
    if (is_meant_elsewhere(j, folders, target, folder) || pg_is_harmless_misreading(j, folder))
        return (outcome){NULL, before};
    set_folder(j, folder.length > PG_MAX_PATH ? UNKNOWN_VALUE : folder);
    return (outcome){j->walk.state, surely_exists(j, folder, present) ? NULL : before};
}

outcome pg_builtin_cd(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = pg_builtin_options(words, count, "", '\0', NULL);
    if (a.letters & ~(LETTER_BIT('L') | LETTER_BIT('P') | LETTER_BIT('e') | LETTER_BIT('q')))
        return (outcome){NULL, j->walk.state};
    value target = a.count ? a.words[0] : pg_variable(j, LITERAL("HOME"));
    if (IS(target, "-")) {
        target = pg_variable(j, LITERAL("OLDPWD"));
        pg_print(j, pg_concat(j, target, LITERAL("\n")));
    }
    if (a.count == 2 && reads_as_zsh(j)) /* the present folder, with one word for the other */
        target = pg_replace(j, pg_folder(j), a.words[0], a.words[1]);
    const state *before = j->walk.state;
    outcome o = change_to(j, target, has_letter(a, 'P'));
    return (outcome){o.ok, a.count > 1 ? before : o.failed};
}

static word_list read_stack(judge *j) {
    variable stack = pg_read_variable(j, STACK);
    word_list folders = {0};
    for (uint32_t i = 0; !stack.inherited && i < stack.count; i++)
        pg_push(j, &folders, stack.items[i]);
    return folders;
}

/* Rotating the stack is not followed. */
static outcome lose_track(judge *j) {
    const state *before = j->walk.state;
    pg_set_scalar(j, STACK, with_flags(UNKNOWN_VALUE, VALUE_SPREAD));
    set_folder(j, UNKNOWN_VALUE);
    return (outcome){j->walk.state, before};
}

outcome pg_builtin_pushd(judge *j, const value *words, uint32_t count) {
    pg_print(j, UNKNOWN_VALUE);
    if (count != 2 || byte_at(words[1], 0) == '+' || byte_at(words[1], 0) == '-')
        return lose_track(j);
    word_list folders = read_stack(j);
    pg_push(j, &folders, pg_folder(j));
    outcome o = change_to(j, words[1], false);
    pg_store(j, pg_bind_values(j, STACK, folders.items, folders.count), 0);
    return (outcome){j->walk.state, o.failed};
}

outcome pg_builtin_popd(judge *j, uint32_t count) {
    pg_print(j, UNKNOWN_VALUE);
    word_list folders = read_stack(j);
    if (count > 1 || (folders.count && (folders.items[folders.count - 1].flags & VALUE_SPREAD)))
        return lose_track(j);
    if (folders.count == 0)
        return (outcome){NULL, j->walk.state};
    set_folder(j, folders.items[--folders.count]);
    pg_store(j, pg_bind_values(j, STACK, folders.items, folders.count), 0);
    return succeeds(j);
}

outcome pg_builtin_pwd(judge *j, uint32_t count) {
    sink *output = j->around.io.output;
    if (!output)
        return succeeds(j);
    /* $(cd dir && pwd) is how a script names a folder. It is that folder, or else nothing. */
    uint32_t branches = j->around.branches;
    if (output->text.value.length == 0 && !j->around.loop && branches == output->branches + 1 &&
        j->walk.state->previous_folder && j->walk.state->folder->count == 1)
        j->around.branches = output->branches;
    value folder = count > 1 ? pg_resolve(j, LITERAL("."), true).path : pg_folder(j);
    pg_print(j, with_flags(pg_concat(j, folder, LITERAL("\n")),
                           branches != j->around.branches ? VALUE_MAY_BE_EMPTY : 0));
    j->around.branches = branches;
    return succeeds(j);
}
