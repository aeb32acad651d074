/* What each argument's role does: its effects on paths, and the code that it names. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/builtins.h"

static void add_contents(judge *j, invocation *run, value text) {
    run->has_files = true;
    /* Only what the call itself saved is worth joining. */
    if ((text.flags & VALUE_FILE) && last_byte(run->contents.value) == PG_UNKNOWN_TEXT)
        return;
    pg_append(j, &run->contents, text);
}

static void read_file(judge *j, invocation *run, value path) {
    run->files_read += path.flags & VALUE_PATTERN ? 2 : 1;
    value text = j->around.io.input;
    if (!IS(path, "-"))
        text = pg_is_filter(run) ? pg_read_for_filter(j, run, path, 0)
                                 : pg_read_file(j, path, PG_EFFECT_READ, 0);
    add_contents(j, run, text);
    if (!j->around.io.output || !run->form || run->form->output != OUTPUT_CONTENTS)
        return;
    value file = pg_path_on_disk(j, path, text);
    if (run->files.value.length)
        pg_append(j, &run->files, LITERAL("\0"));
    pg_append(j, &run->files, file.length ? file : UNKNOWN_VALUE);
}

static void read_tree(judge *j, invocation *run, value path) {
    if (pg_is_filter(run)) {
        add_contents(j, run, pg_read_for_filter(j, run, path, PATH_TREE));
        return;
    }
    add_contents(j, run, pg_read_file(j, path, PG_EFFECT_READ, PATH_TREE));
    if (run->form && (j->around.io.output || run->written.count) && pg_packs_secret(j, run, path))
        run->contents.value.flags |= TAINT_ENVIRONMENT;
}

/* As git, and tools that take globs, write a pattern of files to leave out. */
static bool is_exclusion(value word) {
    return STARTS(word, "!") || STARTS(word, ":!") || STARTS(word, ":^") ||
           STARTS(word, ":(exclude)");
}

/* An unknown program's argument may be FILE, @FILE or KEY=FILE. */
static void guess(judge *j, invocation *run, value word) {
    uint32_t start = 0;
    for (uint32_t equals; (equals = find_byte(word, start, '=')) < word.length;)
        start = equals + 1;
    start += byte_at(word, start) == '@';
    if ((word.length > PG_MAX_NAME && has_byte(word, '\n')) || is_exclusion(word))
        return;
    value text = pg_read_file(j, after(word, start), PG_EFFECT_READ, PATH_GUESSED);
    run->contents.value.flags |= text.flags & TAINTS;
}

static void write_file(judge *j, invocation *run, pg_role role, value word) {
    if (IS(word, "-"))
        return;
    if (role == ROLE_EDIT && pg_edit_keeps_secrets(j, run, word)) {
        /* So that later commands take it to hold the secrets that it had, and no others. */
        pg_note_text(j, pg_judge_write(j, word, PG_LOSS_CONTENTS, PATH_FOLLOW | PATH_WITHHELD),
                     LITERAL("\n"));
        return;
    }
    pg_loss loss = role == ROLE_APPEND || role == ROLE_REFORMAT ? PG_LOSS_NONE : PG_LOSS_CONTENTS;
    pg_push(j, &run->written,
            role == ROLE_EDIT || role == ROLE_REFORMAT
                ? pg_judge_edit(j, word, loss)
                : pg_judge_write(j, word, loss,
                                 role == ROLE_WRITE ? PATH_FOLLOW | PATH_EMPTIED : PATH_FOLLOW));
}

/* Nothing is made where a file is in the way, nor, without -p, below a folder that is missing. */
static bool can_be_made(judge *j, value path, bool with_parents) {
    value above = pg_dirname(path);
    const made_file *made = find_made(j, above);
    if (is_vague_path(path) || !pg_can_look(j) || (made && made->is_folder))
        return true;
    if (!with_parents && pg_inspect(j, above).kind == PG_FILE_MISSING)
        return false;
    while (path.length > 1 && pg_probe_path(j, path).missing)
        path = pg_dirname(path);
    return pg_inspect(j, path).kind != PG_FILE_REGULAR;
}

static void make_folder(judge *j, invocation *run, pg_role role, value word) {
    /* A new root must not lie where a rule protects the name. */
    if (role == ROLE_MAKE_WORKTREE && word.length && word.length <= PG_MAX_PATH) {
        pg_judge_write(j, word, PG_LOSS_NONE, PATH_FOLLOW | PATH_BY_NAME);
        pg_add_worktree(j, pg_resolve(j, word, true).path);
    }
    value path = pg_judge_write(j, word, PG_LOSS_NONE, PATH_FOLLOW);
    run->made_folder = path.length == 0 || can_be_made(j, path, role != ROLE_MAKE_ONE_FOLDER);
    if (run->made_folder && !j->around.branches && !j->around.unreachable && runs_here(j))
        pg_note_folder(j, path);
}

bool pg_names_a_path(judge *j, value word) {
    char first = byte_at(word, 0);
    if (first == '.' || first == '/' || first == ':' || last_byte(word) == '/' ||
        pg_has_wildcard(word))
        return true;
    return word.length && word.length <= PG_MAX_PATH &&
           pg_exists(j, pg_resolve(j, word, false).path);
}

static void apply_setting(judge *j, invocation *run, value key, value text) {
    pg_role role = pg_setting_role(j->policy, run->command->settings, pg_trim(key));
    if (role != ROLE_SETTING)
        pg_apply_role(j, run, ROLE_TAKES_REST(role) ? ROLE_SHELL : role, text);
    if (role == ROLE_ALIAS)
        pg_note_program_alias(j, run, key, text);
}

static uint32_t key_length(value setting) {
    uint32_t equals = find_byte(setting, 0, '='), space = find_byte(setting, 0, ' ');
    uint32_t length = smaller(equals, space), colon = find_byte(setting, 0, ':');
    /* A header needs no space, but git has keys such as url.https://host.insteadOf. */
    return colon < smaller(length, find_byte(setting, 0, '.')) ? colon : length;
}

static void read_setting(judge *j, invocation *run, value setting) {
    uint32_t length = key_length(setting);
    if (byte_at(setting, 0) == '@')
        pg_take_data(j, run, setting);
    else if (length < setting.length)
        apply_setting(j, run, slice(setting, 0, length), after(setting, length + 1));
}

/* TYPE:VALUE,OPTIONS, or a file. */
static void read_address(judge *j, invocation *run, value address) {
    value place = slice(address, 0, find_byte(address, 0, ','));
    uint32_t colon = find_byte(place, 0, ':');
    pg_take_data(j, run, address);
    if (colon < find_byte(place, 0, '/'))
        apply_setting(j, run, slice(place, 0, colon), after(place, colon + 1));
    else if (has_byte(place, '/'))
        pg_send_file(j, run, place);
}

/* Its output is not this command's. A leading | only marks it as a command, as in LESSOPEN. */
static void run_aside(judge *j, value code) {
    while (byte_at(code, 0) == '|')
        code = after(code, 1);
    streams outer = j->around.io;
    j->around.io.output = NULL;
    j->around.deferred++;
    pg_run_child_shell(j, code, NULL, 0);
    j->around.deferred--;
    j->around.io = outer;
}

/* An archiver whose operands are read or removed is filling its archive. */
static bool packs_operands(const judge *j, const invocation *run) {
    if (!run->form || run->form->role_count == 0)
        return false;
    pg_role role = (pg_role)j->policy->roles[run->form->roles];
    return role == ROLE_READ_TREE || role == ROLE_DELETE || role == ROLE_MEMBER;
}

/* A commit has those files, so their names need not be known. */
static void delete_committed(judge *j, value word) {
    if (byte_at(word, 0) != PG_UNKNOWN_TEXT || !pg_can_look(j) || !pg_is_in_root(j, LITERAL(".")))
        pg_judge_argument(j, ROLE_DELETE, word);
}

/* A folder, or type=tar,dest=FILE. Only the type `local` makes a folder of its `dest`. */
static void write_build_output(judge *j, invocation *run, value word) {
    value destination = has_byte(word, '=') ? EMPTY_VALUE : word;
    bool is_folder = !has_byte(word, '=');
    while (word.length) {
        value field = pg_next_field(&word, ',');
        is_folder |= IS(field, "type=local");
        destination = STARTS(field, "dest=") ? after(field, sizeof "dest") : destination;
    }
    if (destination.length && !IS(destination, "-"))
        pg_apply_role(j, run, is_folder ? ROLE_UNPACK_INTO : ROLE_WRITE, destination);
}

/* Header:value, or a field of the body or the query: a=b, a:=1, a==b, a@file. */
static void read_request_item(judge *j, invocation *run, value item) {
    uint32_t sign = (uint32_t)text_find_any(as_text(item), ":=@");
    if (byte_at(item, sign) == ':' && !strchr("=@", byte_at(item, sign + 1)))
        apply_setting(j, run, slice(item, 0, sign), after(item, sign + 1));
    else
        pg_take_data(j, run, item);
}

void pg_apply_role(judge *j, invocation *run, pg_role role, value word) {
    switch (role) {
    case ROLE_GUESS:
    case ROLE_OWN_TASK:
        guess(j, run, word);
        break;
    case ROLE_NAME_OR_PATH:
        if (pg_names_a_path(j, word))
            pg_raise(j, FINDING_PATH_OPERAND);
        break;
    case ROLE_DATABASE:
        pg_open_database(j, word);
        read_file(j, run, word);
        break;
    case ROLE_READ:
        read_file(j, run, word);
        break;
    case ROLE_READ_TREE:
        read_tree(j, run, word);
        break;
    case ROLE_WRITE:
    case ROLE_APPEND:
    case ROLE_EDIT:
    case ROLE_REFORMAT:
        write_file(j, run, role, word);
        break;
    case ROLE_COMPRESSED:
        write_file(j, run, ROLE_EDIT, word);
        pg_save_namesakes(j, word);
        break;
    case ROLE_LIKELY_OUTPUT:
        guess(j, run, word);
        pg_save_if_small(j, word);
        break;
    case ROLE_ARCHIVE:
        pg_apply_role(j, run, packs_operands(j, run) ? ROLE_WRITE : ROLE_READ, word);
        break;
    case ROLE_WRITE_TREE:
        pg_judge_write(j, word, PG_LOSS_CONTENTS, PATH_FOLLOW | PATH_TREE);
        break;
    case ROLE_ATTRIBUTES:
        pg_judge_write(j, word, PG_LOSS_NONE, PATH_FOLLOW | PATH_TREE | PATH_CLOSES);
        break;
    case ROLE_WRITE_INTO:
    case ROLE_UNPACK_INTO:
        if (word.length)
            pg_judge_write(j, pg_path_below(j, word, UNKNOWN_NAME),
                           role == ROLE_UNPACK_INTO ? PG_LOSS_CONTENTS : PG_LOSS_NONE, PATH_FOLLOW);
        pg_judge_filling(j, word);
        break;
    case ROLE_BUILD_OUTPUT:
        write_build_output(j, run, word);
        break;
    case ROLE_MAKE_FOLDER:
    case ROLE_MAKE_ONE_FOLDER:
    case ROLE_MAKE_WORKTREE:
        make_folder(j, run, role, word);
        break;
    case ROLE_TASK:
    case ROLE_WORKSPACE:
        run->has_tasks = true;
        guess(j, run, word);
        break;
    case ROLE_DELETE:
        pg_judge_delete(j, word, PG_LOSS_ALL, PATH_TREE | PATH_RECURSIVE);
        break;
    case ROLE_DELETE_COMMITTED:
        delete_committed(j, word);
        break;
    case ROLE_DELETE_FILE:
        pg_judge_delete(j, word, PG_LOSS_ALL, PATH_TREE);
        break;
    case ROLE_DELETE_EMPTY:
        pg_judge_delete(j, word, PG_LOSS_NONE, 0);
        break;
    case ROLE_COPY_FROM:
    case ROLE_MOVE_FROM:
    case ROLE_LINK_FROM:
    case ROLE_COPY_TO:
    case ROLE_COPY_ONTO:
    case ROLE_MIRROR_TO:
    case ROLE_REPLICA:
        run->has_sources = true;
        break;
    case ROLE_CHDIR:
        pg_enter_folder(j, word.length > PG_MAX_PATH ? UNKNOWN_VALUE : word);
        break;
    case ROLE_MOUNT:
        pg_judge_mount(j, word);
        break;
    case ROLE_URL:
    case ROLE_URL_SAVED:
        pg_take_url(j, run, word, role == ROLE_URL_SAVED);
        break;
    case ROLE_MESSAGE:
        pg_take_message(j, run, word);
        break;
    case ROLE_DATA:
        pg_take_data(j, run, word);
        break;
    case ROLE_SEND:
        pg_send_file(j, run, word);
        break;
    case ROLE_SETTING:
        read_setting(j, run, word);
        break;
    case ROLE_REQUEST_ITEM:
        read_request_item(j, run, word);
        break;
    case ROLE_ADDRESS:
        read_address(j, run, word);
        break;
    case ROLE_SECRET:
        report_value(j, PG_USE_SECRET, word);
        break;
    case ROLE_ASSIGN:
        pg_assign(j, word, NAME_EXPORTED);
        break;
    case ROLE_CODE_FILE:
    case ROLE_SCRIPT:
        run->has_code = true;
        pg_run_code_file(j, (pg_language)run->command->language, &word, 1);
        break;
    case ROLE_SHELL:
        run_aside(j, word);
        break;
    case ROLE_ALIAS:
        pg_run_alias_text(j, run, word, NULL, 0);
        break;
    default:
        break;
    }
}

void pg_judge_argument(judge *j, pg_role role, value word) {
    invocation run = {.command = j->policy->commands};
    pg_apply_role(j, &run, role, word);
    pg_judge_sending(j, &run);
}

static void search(judge *j, invocation *run, value folder, const word_list *filters) {
    if (!filters->count) {
        pg_apply_role(j, run, IS(folder, "-") ? ROLE_READ : ROLE_READ_TREE, folder);
        return;
    }
    /* A filter that names secret files is no fault where the files themselves were looked at. */
    bool is_told = pg_search_for_filter(j, run, folder);
    pg_judge_search(j, folder, filters->items, filters->count, is_told ? PATH_WITHHELD : 0);
}

static void apply_to_own_pattern(judge *j, invocation *run, const argument *a) {
    word_list patterns = {0};
    pg_expand_braces(j, a->value, &patterns);
    for (uint32_t i = 0; i < patterns.count && !is_exclusion(a->value); i++)
        pg_apply_role(
            j, run, (pg_role)a->role,
            with_flags(patterns.items[i], pg_has_wildcard(patterns.items[i]) ? VALUE_PATTERN : 0));
}

static void apply_to_operands(judge *j, invocation *run, const word_list *filters) {
    const argument *end = run->arguments + run->count;
    for (const argument *a = run->arguments; a < end; a++) {
        if (a->kind != ARGUMENT_OPERAND || a->role <= ROLE_TEXT)
            continue;
        if (a->role == ROLE_READ_TREE)
            search(j, run, a->value, filters);
        else if (a->role == ROLE_SETTING && key_length(a->value) == a->value.length && a + 1 < end)
            apply_setting(j, run, a->value, a[1].value);
        else if (has_style(run, STYLE_OWN_PATTERNS))
            apply_to_own_pattern(j, run, a);
        else
            pg_apply_role(j, run, (pg_role)a->role, a->value);
    }
}

static void enter_folders(judge *j, invocation *run) {
    for (uint32_t i = 0; i < run->count; i++)
        if (run->arguments[i].role == ROLE_CHDIR)
            pg_apply_role(j, run, ROLE_CHDIR, run->arguments[i].value);
}

static void apply_early_roles(judge *j, invocation *run, word_list *filters) {
    bool folders_last = has_style(run, STYLE_BUNDLED);
    bool folders_first = !folders_last && run->form->output == OUTPUT_DOWNLOAD;
    if (folders_first)
        enter_folders(j, run);
    for (uint32_t i = 0; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (a->role == ROLE_FILE_FILTER)
            pg_expand_braces(j, a->value, filters);
        else if (a->kind == ARGUMENT_OPTION && a->role > ROLE_TEXT &&
                 !((folders_first || folders_last) && a->role == ROLE_CHDIR))
            pg_apply_role(j, run, (pg_role)a->role, a->value);
    }
    if (folders_last)
        enter_folders(j, run);
}

static bool has_operand_in(const invocation *run, pg_role role) {
    for (uint32_t i = run->first; i < run->count; i++)
        if (run->arguments[i].kind == ARGUMENT_OPERAND && run->arguments[i].role == role)
            return true;
    return false;
}

static void apply_to_arguments(judge *j, invocation *run) {
    word_list filters = {0};
    apply_early_roles(j, run, &filters);

    apply_to_operands(j, run, &filters);
    const pg_form *form = run->form;
    if (form->repeated >= form->role_count)
        return;
    /* Without such an operand, these roles apply to the folder. */
    pg_role repeated = (pg_role)j->policy->roles[form->roles + form->repeated];
    if ((repeated != ROLE_WRITE_INTO && repeated != ROLE_UNPACK_INTO &&
         repeated != ROLE_READ_TREE) ||
        has_operand_in(run, repeated) || run->asks_help || run->asks_version)
        return;
    if (repeated != ROLE_READ_TREE)
        pg_apply_role(j, run, repeated, LITERAL("."));
    else if (j->around.io.input.flags & VALUE_TERMINAL)
        search(j, run, LITERAL("."), &filters);
}

/* Scripts count on mkdir, mktemp, dirname and `| tail`, and so does the walker. */
static bool may_fail(const judge *j, const invocation *run, pg_output kind) {
    if (kind == OUTPUT_EXCERPT)
        return run->has_files;
    if (run->made_folder && !run->command->parent)
        return false;
    bool names_a_place = kind == OUTPUT_TEMP_PATH || kind == OUTPUT_WORKTREE ||
                         kind == OUTPUT_GIT_FOLDER || kind == OUTPUT_DIRNAME ||
                         kind == OUTPUT_BASENAME || kind == OUTPUT_ABSOLUTE_PATH;
    return !j->around.io.output || !names_a_place;
}

bool pg_apply_roles(judge *j, invocation *run) {
    apply_to_arguments(j, run);
    if (!(run->command->flags & COMMAND_DESCRIBED))
        pg_save_likely_outputs(j, run->words, run->word_count);
    pg_judge_secret_input(j, run);
    if (run->form->repository)
        pg_judge_repository(j, run);
    if (run->has_sources)
        pg_judge_copies(j, run);
    bool printed = pg_run_wrapped(j, run);
    pg_close_database(j);
    if (run->form->input == ROLE_DATA)
        pg_take_message(j, run, j->around.io.input);
    if (run->has_url || run->sends_secret)
        pg_judge_sending(j, run);
    pg_output kind = (pg_output)run->form->output;
    if (!printed && (j->around.io.output || run->written.count || kind == OUTPUT_TEMP_PATH ||
                     kind == OUTPUT_SECRET || kind == OUTPUT_ENVIRONMENT || run->secrets ||
                     ((j->around.io.input.flags | run->contents.value.flags) & TAINT_SECRET))) {
        value output = pg_filter_secrets(j, run, pg_output_of(j, run));
        for (uint32_t i = 0; i < run->written.count; i++)
            pg_note_text(j, run->written.items[i], output);
        pg_print_files(j, output, run->files.value);
    }
    return may_fail(j, run, kind);
}
