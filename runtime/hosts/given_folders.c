/* The folders that the user gave the host, as with --add-dir. No payload names them, so they are
 * read from the host's transcript, or else from its command line. Gemini CLI and Copilot CLI keep
 * their transcripts where the agent may write, and only as prose, so theirs are never read. */
#include "hosts/folder_records.h"
#include "hosts/paths.h"
#include "hosts/payload.h"

enum { WINDOW = 1 << 20, MAX_TRANSCRIPT = 256 << 20, MAX_TOKENS = 1 << 16, MAX_SHELLS = 3 };

typedef struct {
    request *request;
    pg_text *folders;
    size_t count;
    char *window; /* WINDOW bytes of the file being read */
} folder_search;

static void add_folder(folder_search *search, pg_text base, pg_text folder) {
    request *r = search->request;
    if (!folder.length || folder.length > PG_MAX_PATH || search->count == MAX_GIVEN_FOLDERS ||
        !(base.length || text_begins(folder, "/")))
        return;
    arena_position start = arena_tell(r->memory);
    folder = resolve_lexically(r, base, folder);
    for (size_t i = 0; i < search->count; i++) {
        if (text_equals(search->folders[i], folder)) {
            release_to(r, start);
            return;
        }
    }
    search->folders[search->count++] = folder;
}

static void add_string(folder_search *search, const pg_json *json, const pg_json_value *value) {
    if (pg_json_is_text(json, value))
        add_folder(search, text_of(""), unescaped(search->request, json, value));
}

static bool read_entry(folder_search *search, pg_text line, pg_json_value *tokens) {
    pg_json entry;
    folder_record record;
    if (!may_be_folder_record(line) ||
        pg_json_parse(&entry, line.bytes, line.length, tokens, MAX_TOKENS) != PG_JSON_OK ||
        !read_folder_record(&entry, &record))
        return false;
    search->count = record.replaces ? 0 : search->count;
    for (size_t i = 0; i < record.count; i++)
        add_string(search, &entry, record.folders[i]);
    return true;
}

/* Returns whether it has any record. A line that is longer than the window is none. */
static bool read_transcript(folder_search *search, pg_text path) {
    request *r = search->request;
    pg_json_value *tokens = (void *)take(r, MAX_TOKENS * sizeof *tokens);
    bool found = false, within_line = false;
    for (size_t offset = 0; offset < MAX_TRANSCRIPT;) {
        pg_text text = {search->window, r->world->read_at(path, offset, search->window, WINDOW)};
        size_t at = 0;
        for (size_t end; (end = text_find(text, at, '\n')) < text.length; at = end + 1) {
            found |= !within_line && read_entry(search, text_slice(text, at, end), tokens);
            within_line = false;
        }
        if (text.length < WINDOW)
            break;
        within_line = at == 0;
        offset += at ? at : WINDOW;
    }
    return found;
}

static pg_text take_until(pg_text *rest, char separator) {
    pg_text part = text_slice(*rest, 0, text_find(*rest, 0, separator));
    *rest = text_from(*rest, part.length + (part.length < rest->length));
    return part;
}

static pg_text read_process_file(folder_search *search, pg_text process, const char *name) {
    request *r = search->request;
    pg_text path = join(r, join(r, text_of("/proc"), process), text_of(name));
    return (pg_text){search->window, r->world->read_at(path, 0, search->window, WINDOW)};
}

/* Its number; empty if it cannot be told. */
static pg_text parent_of(folder_search *search, pg_text process) {
    static const pg_text label = TEXT("\nPPid:\t");
    pg_text status = read_process_file(search, process, "status");
    size_t at = text_search(status, label);
    if (at == status.length)
        return text_of("");
    status = text_from(status, at + label.length);
    return join(search->request, text_of("."), take_until(&status, '\n'));
}

/* The words of the nearest ancestor that is no shell, each ended by a NUL. Linux only. */
static pg_text host_command_line(folder_search *search) {
    pg_text process = text_of("self");
    for (int i = 0; i <= MAX_SHELLS && (process = parent_of(search, process)).length; i++) {
        pg_text words = read_process_file(search, process, "cmdline");
        if (!text_ends(take_until(&words, '\0'), text_of("sh")))
            return words;
    }
    return text_of("");
}

static void read_command_line(folder_search *search, const folder_option *option, pg_text base) {
    pg_text words = host_command_line(search);
    for (bool is_value = false; words.length;) {
        pg_text word = take_until(&words, '\0');
        if (text_equals(word, text_of("--")))
            break;
        bool takes_next = is_value && option->takes_many;
        if (text_begins(word, "-")) {
            bool is_ours = text_equals(take_until(&word, '='), text_of(option->name));
            is_value = is_ours && word.length;
            takes_next = is_ours && !word.length;
        }
        while (is_value && word.length)
            add_folder(search, base, take_until(&word, option->separator));
        is_value = takes_next;
    }
}

static pg_text start_folder(const hook_call *hook) {
    const request *r = &hook->request;
    if (hook->host->project == PROJECT_IN_VARIABLE)
        return r->world->variable(hook->host->project_key);
    return hook->host->project == PROJECT_IN_OWN_FOLDER ? r->world->own_folder(r->memory)
                                                        : r->call.cwd;
}

bool find_given_folders(hook_call *hook) {
    request *r = &hook->request;
    const pg_json *json = &hook->envelope;
    const host_protocol *host = hook->host;
    if (!host->folder_option.name)
        return false;
    folder_search search = {r, (void *)take(r, MAX_GIVEN_FOLDERS * sizeof(pg_text)), 0,
                            take(r, WINDOW)};
    const pg_json_value *transcript = pg_json_get(json, json->root, "transcript_path");
    const pg_json_value *replayed = pg_json_get(json, json->root, "given_folders");
    for (const pg_json_value *item = pg_json_first(replayed); item;
         item = pg_json_next(replayed, item))
        add_string(&search, json, item);
    if (!replayed && !(host->records_folders && pg_json_is_text(json, transcript) &&
                       read_transcript(&search, unescaped(r, json, transcript))))
        read_command_line(&search, &host->folder_option, start_folder(hook));
    keep_taken(r);
    r->call.roots = search.folders;
    r->call.root_count = search.count;
    return search.count > 0;
}
