/* Which files are read, and how much of them. */
#include "judge/files/files.h"
#include "judge/programs/listing.h"

enum {
    MAX_FILES = 512,
    MAX_FILE = 1 << 20,    /* of a longer one, the start is read */
    SMALL_FILE = 16 << 10, /* a larger one is first looked at, as it may be a binary */
    FIRST_LOOK = 256,
    MAX_FOLDERS_UP = 64
};

static bool has_part(value path, value part) {
    return pg_search(path, part, 0) != NOT_FOUND;
}

static bool is_installed(judge *j, value path) {
    value folder = pg_dirname(path);
    return has_part(path, LITERAL("/node_modules/")) ||
           has_part(path, LITERAL("/site-packages/")) ||
           (IS(pg_basename(folder), "bin") &&
            !pg_probe_path(j, pg_path_below(j, pg_dirname(folder), LITERAL("pyvenv.cfg"))).missing);
}

/* Their values would show in what `explain` prints. */
static bool holds_secrets(value path) {
    value name = pg_basename(path);
    return STARTS(name, ".env") || pg_glob(LITERAL("*.env"), name, false);
}

static bool is_emptied(const judge *j, value path) {
    for (const change *one = j->disk.changes; one; one = one->next)
        if (one->empties && same_text(one->path, path))
            return true;
    return false;
}

/* A shell runs the lines before a payload of bytes, and refuses a file that begins with them. */
static value text_part(value bytes) {
    uint32_t nul = find_byte(bytes, 0, '\0');
    return nul < find_byte(bytes, 0, '\n') ? NO_ANSWER : (value){bytes.text, nul, 0};
}

static value read_text(judge *j, value path) {
    value text = EMPTY_VALUE;
    if (pg_inspect(j, path).size > SMALL_FILE)
        text = pg_read_start(j, path, FIRST_LOOK);
    if (!text.text || !text_part(text).text || !(text = pg_read_start(j, path, MAX_FILE)).text ||
        !(text = text_part(text)).text)
        return NO_ANSWER;
    if (STARTS(text, "\xef\xbb\xbf"))
        text = after(text, 3);
    if (has_byte(text, '\r'))
        text = pg_terminated(j, pg_replace(j, text, LITERAL("\r\n"), LITERAL("\n")));
    return pg_value(text.text, text.length);
}

static code_file *add_file(judge *j, code_file loaded) {
    code_file *file = take(j, sizeof *file);
    *file = loaded;
    file->path = pg_terminated(j, loaded.path);
    keep(j);
    return file;
}

static code_file *load(judge *j, value path) {
    if (byte_at(path, 0) != '/' || is_vague_path(path) || !j->call->world || pg_is_denied(j) ||
        is_emptied(j, path))
        return NULL;
    for (code_file *file = j->files.loaded; file; file = file->next)
        if (same_text(file->path, path))
            return file;
    if ((!pg_root_of(j, path).length && !pg_scratch_folder(j, path, pg_anchors(j)).length) ||
        holds_secrets(path) || is_installed(j, path) || j->files.count == MAX_FILES)
        return NULL;
    value text = read_text(j, path);
    if (!text.text)
        return NULL;
    j->files.count++;
    j->files.loaded = add_file(j, (code_file){j->files.loaded, path, text, false, false, 0, 0});
    return j->files.loaded;
}

code_file *pg_load_script(judge *j, value path) {
    const made_file *copy = find_made(j, path);
    if (copy && copy->source.length)
        return load(j, copy->source);
    return load(j, path);
}

static code_file *add_new_file(judge *j, value path, value text) {
    text.flags &= VALUE_UNKNOWN;
    return add_file(j,
                    (code_file){.path = path, .text = pg_terminated(j, text), .asked_git = true});
}

code_file *pg_load_input(judge *j) {
    const streams *io = &j->around.io;
    value files = io->files;
    if (files.length && (io->input.flags & VALUE_UNKNOWN))
        return pg_load_tasks(j, pg_next_field(&files, '\0'));
    return add_new_file(j, LITERAL("/dev/stdin"), io->input);
}

code_file *pg_load_tasks(judge *j, value path) {
    const made_file *made = find_made(j, path);
    if (!made || !made->text.value.length)
        return pg_load_script(j, path);
    value text = made->text.value;
    code_file *old = pg_load_script(j, path); /* to which the call may have appended */
    if (old && !IS(pg_basename(path), "package.json"))
        text = pg_concat(j, old->text, text);
    return add_new_file(j, path, text);
}

code_file *pg_load_nearest(judge *j, value folder, value names) {
    for (unsigned i = 0; i < MAX_FOLDERS_UP && folder.length > 1; i++) {
        for (value rest = names; rest.length;) {
            value path = pg_path_below(j, folder, pg_next_field(&rest, ' '));
            if (find_made(j, path) || !pg_probe_path(j, path).missing)
                return pg_load_tasks(j, pg_resolve(j, path, true).path);
        }
        folder = pg_dirname(folder);
    }
    return NULL;
}

static void add_match(judge *j, value path, void *found) {
    if (((word_list *)found)->count == MAX_FILES)
        return;
    pg_push(j, found, (value){pg_terminated(j, path).text, path.length, 0});
    keep(j);
}

static void add_listed(judge *j, const listed_file *file, void *found) {
    if (!file->is_doubtful && file->kind != PG_FILE_FOLDER)
        add_match(j, file->spelled, found);
}

word_list pg_files_behind(judge *j, value word) {
    word_list found = {0};
    if (!(word.flags & (VALUE_LISTED | VALUE_PATTERN)) || word.length > PG_MAX_PATH ||
        !pg_can_look(j))
        return found;
    if (word.flags & VALUE_LISTED)
        pg_each_listed(j, j->disk.listings, word, add_listed, &found);
    else if (!(word.flags & (VALUE_UNKNOWN | VALUE_FOUND | VALUE_DEEP)))
        pg_each_match(j, pg_resolve(j, word, false).path, add_match, &found);
    return found;
}
