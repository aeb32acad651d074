/* What each argument's role does: its effects on paths, and the code that it names. */
#include "judge/disk/paths.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

static void add_contents(judge *j, invocation *call, value text) {
    call->has_files = true;
    /* Only what the call itself saved is worth joining. */
    if ((text.flags & VALUE_FILE) && last_byte(call->contents.value) == PG_UNKNOWN_TEXT)
        return;
    pg_append(j, &call->contents, text);
}

static void read_file(judge *j, invocation *call, value path) {
    add_contents(j, call, IS(path, "-") ? j->io.input : pg_read_file(j, path, PG_EFFECT_READ, 0));
}

/* As git writes a pattern of files to leave out. */
static bool is_exclusion(value word) {
    return byte_at(word, 0) == ':' &&
           (STARTS(word, ":!") || STARTS(word, ":^") || STARTS(word, ":(exclude)"));
}

/* An unknown program's argument may be FILE, @FILE or KEY=FILE. */
static void guess(judge *j, invocation *call, value word) {
    uint32_t start = 0;
    for (uint32_t equals; (equals = scan_for(word.text, word.length, start, '=')) < word.length;)
        start = equals + 1;
    start += byte_at(word, start) == '@';
    if ((word.length > PG_MAX_NAME && has_byte(word, '\n')) || is_exclusion(word))
        return;
    value text = pg_read_file(j, after(word, start), PG_EFFECT_READ, PATH_GUESSED);
    call->contents.value.flags |= text.flags & TAINTS;
}

static void write_file(judge *j, invocation *call, value word, unsigned effects) {
    if (IS(word, "-"))
        return;
    value path = pg_judge_path(j, word, effects,
                               effects & PG_EFFECT_READ ? PATH_FOLLOW : PATH_FOLLOW | PATH_EMPTIED);
    pg_push(j, &call->written, path);
}

static void make_folder(judge *j, invocation *call, value word) {
    value path = pg_judge_path(j, word, PG_EFFECT_WRITE, PATH_FOLLOW);
    call->made_folder = true;
    if (!j->branches && !j->unreachable && !j->remote)
        pg_note_folder(j, path);
}

static bool names_a_path(judge *j, value word) {
    char first = byte_at(word, 0);
    if (first == '.' || first == '/' || first == ':' || last_byte(word) == '/' ||
        pg_has_wildcard(word))
        return true;
    return word.length && word.length <= PG_MAX_PATH &&
           pg_exists(j, pg_resolve(j, word, false).path);
}

static void apply_setting(judge *j, invocation *call, value key, value text) {
    pg_role role = pg_setting_role(j->policy, call->command->settings, pg_trim(key));
    if (role != ROLE_SETTING)
        pg_apply_role(j, call, ROLE_TAKES_REST(role) ? ROLE_SHELL : role, text);
}

static uint32_t key_length(value setting) {
    uint32_t equals = find_byte(setting, 0, '='), space = find_byte(setting, 0, ' ');
    return equals < space ? equals : space;
}

static void read_setting(judge *j, invocation *call, value setting) {
    uint32_t length = key_length(setting);
    if (byte_at(setting, 0) == '@')
        pg_take_data(j, call, setting);
    else if (length < setting.length)
        apply_setting(j, call, slice(setting, 0, length), after(setting, length + 1));
}

/* TYPE:VALUE,OPTIONS, or a file. */
static void read_address(judge *j, invocation *call, value address) {
    value place = slice(address, 0, find_byte(address, 0, ','));
    uint32_t colon = find_byte(place, 0, ':');
    pg_take_data(j, call, address);
    if (colon < find_byte(place, 0, '/'))
        apply_setting(j, call, slice(place, 0, colon), after(place, colon + 1));
    else if (has_byte(place, '/'))
        pg_send_file(j, call, place);
}

/* Its output is not this command's. A leading | only marks it as a command, as in LESSOPEN. */
static void run_aside(judge *j, value code) {
    while (byte_at(code, 0) == '|')
        code = after(code, 1);
    streams outer = j->io;
    j->io.output = NULL;
    pg_run_child_shell(j, code, NULL, 0);
    j->io = outer;
}

static void run_alias(judge *j, const invocation *call, value text) {
    if (byte_at(text, 0) == '!')
        run_aside(j, after(text, 1));
    else if (call->name.length)
        run_aside(j, pg_concat(j, pg_concat(j, pg_basename(call->name), LITERAL(" ")), text));
}

/* An archiver whose operands are read or removed is filling its archive. */
static bool packs_operands(const judge *j, const invocation *call) {
    if (!call->form || call->form->role_count == 0)
        return false;
    pg_role role = (pg_role)j->policy->roles[call->form->roles];
    return role == ROLE_READ_TREE || role == ROLE_DELETE;
}

void pg_apply_role(judge *j, invocation *call, pg_role role, value word) {
    switch (role) {
    case ROLE_GUESS:
        guess(j, call, word);
        break;
    case ROLE_NAME_OR_PATH:
        if (names_a_path(j, word))
            pg_raise(j, FINDING_PATH_OPERAND);
        break;
    case ROLE_READ:
        read_file(j, call, word);
        break;
    case ROLE_READ_TREE:
        add_contents(j, call, pg_read_file(j, word, PG_EFFECT_READ, PATH_TREE));
        break;
    case ROLE_WRITE:
        write_file(j, call, word, PG_EFFECT_WRITE);
        break;
    case ROLE_EDIT:
        write_file(j, call, word, PG_EFFECT_READ | PG_EFFECT_WRITE);
        break;
    case ROLE_ARCHIVE:
        pg_apply_role(j, call, packs_operands(j, call) ? ROLE_WRITE : ROLE_READ, word);
        break;
    case ROLE_WRITE_TREE:
    case ROLE_ATTRIBUTES:
        pg_judge_path(j, word, PG_EFFECT_WRITE, PATH_FOLLOW | PATH_TREE);
        break;
    case ROLE_WRITE_INTO:
        if (word.length)
            pg_judge_path(j, pg_path_below(j, word, UNKNOWN_NAME), PG_EFFECT_WRITE, PATH_FOLLOW);
        pg_judge_filling(j, word);
        break;
    case ROLE_MAKE_FOLDER:
        make_folder(j, call, word);
        break;
    case ROLE_DELETE:
    case ROLE_DELETE_EMPTY:
        pg_judge_path(j, word, PG_EFFECT_DELETE, role == ROLE_DELETE ? PATH_TREE : 0);
        break;
    case ROLE_COPY_FROM:
    case ROLE_MOVE_FROM:
    case ROLE_LINK_FROM:
    case ROLE_COPY_TO:
    case ROLE_MIRROR_TO:
        call->has_sources = true;
        break;
    case ROLE_CHDIR:
        pg_enter_folder(j, word.length > PG_MAX_PATH ? UNKNOWN_VALUE : word);
        break;
    case ROLE_MOUNT:
        pg_judge_mount(j, word);
        break;
    case ROLE_URL:
    case ROLE_URL_SAVED:
        pg_take_url(j, call, word, role == ROLE_URL_SAVED);
        break;
    case ROLE_DATA:
        pg_take_data(j, call, word);
        break;
    case ROLE_SEND:
        pg_send_file(j, call, word);
        break;
    case ROLE_SETTING:
        read_setting(j, call, word);
        break;
    case ROLE_ADDRESS:
        read_address(j, call, word);
        break;
    case ROLE_ASSIGN:
        pg_assign(j, word, NAME_EXPORTED);
        break;
    case ROLE_CODE_FILE:
    case ROLE_SCRIPT:
        call->has_code = true;
        pg_run_code_file(j, (pg_language)call->command->language, &word, 1);
        break;
    case ROLE_SHELL:
        run_aside(j, word);
        break;
    case ROLE_ALIAS:
        run_alias(j, call, word);
        break;
    default:
        break;
    }
}

void pg_judge_argument(judge *j, pg_role role, value word) {
    invocation call = {.command = j->policy->commands};
    pg_apply_role(j, &call, role, word);
    pg_settle_sending(j, &call);
}

static void search(judge *j, invocation *call, value folder, const word_list *filters) {
    if (filters->count)
        pg_judge_search(j, folder, filters->items, filters->count);
    else
        pg_apply_role(j, call, IS(folder, "-") ? ROLE_READ : ROLE_READ_TREE, folder);
}

static void apply_to_operands(judge *j, invocation *call, const word_list *filters) {
    const argument *end = call->arguments + call->count;
    for (const argument *a = call->arguments; a < end; a++) {
        if (a->kind != ARGUMENT_OPERAND || a->role <= ROLE_TEXT)
            continue;
        if (a->role == ROLE_READ_TREE)
            search(j, call, a->value, filters);
        else if (a->role == ROLE_SETTING && key_length(a->value) == a->value.length && a + 1 < end)
            apply_setting(j, call, a->value, a[1].value);
        else
            pg_apply_role(j, call, (pg_role)a->role, a->value);
    }
}

APART void apply_early_roles(judge *j, invocation *call, word_list *filters) {
    bool folders_last = has_style(call, STYLE_BUNDLED);
    for (uint32_t i = 0; i < call->count; i++) {
        const argument *a = &call->arguments[i];
        if (a->role == ROLE_FILE_FILTER)
            pg_expand_braces(j, a->value, filters);
        else if (a->kind == ARGUMENT_OPTION && a->role > ROLE_TEXT &&
                 !(folders_last && a->role == ROLE_CHDIR))
            pg_apply_role(j, call, (pg_role)a->role, a->value);
    }
    for (uint32_t i = 0; folders_last && i < call->count; i++)
        if (call->arguments[i].role == ROLE_CHDIR)
            pg_apply_role(j, call, ROLE_CHDIR, call->arguments[i].value);
}

static void apply_to_arguments(judge *j, invocation *call) {
    word_list filters = {0};
    if ((call->option_roles & ACTIVE_ROLES) ||
        (call->operand_roles & (ROLE_BIT(ROLE_FILE_FILTER) | ROLE_BIT(ROLE_CHDIR))))
        apply_early_roles(j, call, &filters);
    if (call->operand_roles & ACTIVE_ROLES)
        apply_to_operands(j, call, &filters);
    const pg_form *form = call->form;
    if (form->repeated >= form->role_count)
        return;
    /* Without such an operand, these two roles apply to the folder. */
    pg_role repeated = (pg_role)j->policy->roles[form->roles + form->repeated];
    if ((repeated != ROLE_WRITE_INTO && repeated != ROLE_READ_TREE) ||
        (call->operand_roles & ROLE_BIT(repeated)) || call->asks_help || call->asks_version)
        return;
    if (repeated == ROLE_WRITE_INTO)
        pg_apply_role(j, call, repeated, LITERAL("."));
    else if (j->io.input.flags & VALUE_TERMINAL)
        search(j, call, LITERAL("."), &filters);
}

/* Scripts count on mkdir, mktemp, dirname and `| tail`, and so does the walker. */
static bool may_fail(const judge *j, const invocation *call, pg_output kind) {
    if (kind == OUTPUT_EXCERPT)
        return call->has_files;
    if (call->made_folder && !call->command->parent)
        return false;
    return !j->io.output || kind < OUTPUT_TEMP_PATH || kind > OUTPUT_ABSOLUTE_PATH;
}

bool pg_apply_roles(judge *j, invocation *call) {
    apply_to_arguments(j, call);
    if (call->has_sources)
        pg_judge_copies(j, call);
    bool printed = may_wrap(call) && pg_run_wrapped(j, call);
    if (call->form->input == ROLE_DATA)
        call->sends_secret |= (j->io.input.flags & (TAINT_SECRET | TAINT_ENVIRONMENT)) != 0;
    if (call->has_url || call->sends_secret)
        pg_settle_sending(j, call);
    pg_output kind = (pg_output)call->form->output;
    if (!printed && (j->io.output || call->written.count || kind == OUTPUT_TEMP_PATH ||
                     kind == OUTPUT_SECRET || (j->io.input.flags & TAINT_SECRET))) {
        value output = pg_output_of(j, call);
        for (uint32_t i = 0; i < call->written.count; i++)
            pg_save_text(j, call->written.items[i], output);
        pg_print(j, output);
    }
    return may_fail(j, call, kind);
}
