/* The one place where the judge asks the world. It remembers the answers and counts the questions:
 * past the budget, every answer is "unknown". */
#include "core/hash.h"
#include "judge/disk/disk.h"

enum {
    MAX_REMEMBERED = 1024, /* so that a bucket's list stays short */
    MAX_LOOKS = 400000,    /* files inspected, read or listed */
    MAX_GIT_RUNS = 24,
    MAX_ANSWER = 32 << 20 /* bytes of a listing, or from git */
};

typedef enum { ASK_LINK, ASK_FILE, ASK_GIT } question;

typedef struct answer {
    struct answer *next;
    question asked;
    value about;
    union {
        probed link;
        pg_file file;
        value printed;
    };
} answer;

static answer **bucket_of(judge *j, value about) {
    return &j->disk.answers[pg_hash_text(as_text(about), 0) % ANSWER_BUCKETS];
}

static const answer *recall(judge *j, question asked, value about) {
    const answer *known = *bucket_of(j, about);
    while (known && !(known->asked == asked && same_text(known->about, about)))
        known = known->next;
    return known;
}

static void remember(judge *j, answer given) {
    if (j->disk.answer_count >= MAX_REMEMBERED && given.asked != ASK_GIT)
        return;
    answer **bucket = bucket_of(j, given.about), *added = take(j, sizeof *added);
    *added = given;
    added->next = *bucket;
    added->about = pg_terminated(j, given.about);
    keep(j);
    *bucket = added;
    j->disk.answer_count++;
}

/* False if no file can have the path. */
static bool spell(value path, char name[static PG_MAX_PATH]) {
    if (byte_at(path, 0) != '/' || path.length >= PG_MAX_PATH)
        return false;
    memcpy(name, path.text, path.length);
    name[path.length] = '\0';
    return true;
}

/* Room for an answer of a size that is not known beforehand. */
typedef struct {
    arena_position taken;
    char *bytes;
    size_t capacity;
} answer_room;

static answer_room open_room(judge *j, size_t most) {
    size_t spare = arena_room(&j->budget.memory) / 2, capacity = most < spare ? most : spare;
    arena_position taken = taken_so_far(j);
    return (answer_room){taken, take(j, capacity + 1), capacity};
}

/* Gives back what the answer left free, and terminates it. */
static value close_room(judge *j, answer_room room, long length) {
    arena_rewind(&j->budget.memory, room.taken);
    if (length < 0)
        return NO_ANSWER;
    assert((size_t)length <= room.capacity);
    char *bytes = take(j, (size_t)length + 1);
    assert(bytes == room.bytes);
    bytes[length] = '\0';
    return (value){bytes, (uint32_t)length, 0};
}

probed pg_probe_path(judge *j, value absolute) {
    char name[PG_MAX_PATH];
    const answer *known = recall(j, ASK_LINK, absolute);
    if (known)
        return known->link;
    if (!j->call->probe || !spell(absolute, name))
        return (probed){.missing = true};
    answer_room room = {taken_so_far(j), NULL, PG_MAX_PATH};
    room.bytes = take(j, room.capacity + 1);
    long length = j->call->probe(j->call->context, name, room.bytes, room.capacity);
    probed found = {close_room(j, room, length > 0 ? smaller((uint32_t)length, PG_MAX_PATH) : -1L),
                    length < 0};
    remember(j, (answer){.asked = ASK_LINK, .about = absolute, .link = found});
    return found;
}

bool pg_has_world(judge *j) {
    return j->call->world && !pg_probe_path(j, j->disk.start).missing;
}

bool pg_can_look(judge *j) {
    return runs_here(j) && !pg_is_denied(j) && pg_has_world(j);
}

static bool may_ask(judge *j, value path, char name[static PG_MAX_PATH]) {
    return pg_has_world(j) && !(path.flags & VALUE_UNKNOWN) && j->disk.looks++ < MAX_LOOKS &&
           spell(path, name);
}

pg_file pg_inspect(judge *j, value absolute) {
    char name[PG_MAX_PATH];
    const answer *known = recall(j, ASK_FILE, absolute);
    if (known)
        return known->file;
    if (!may_ask(j, absolute, name))
        return (pg_file){.kind = PG_FILE_UNKNOWN};
    pg_file file = j->call->world->inspect(j->call->context, name);
    remember(j, (answer){.asked = ASK_FILE, .about = absolute, .file = file});
    return file;
}

value pg_read_disk(judge *j, value absolute, size_t most) {
    return pg_inspect(j, absolute).size > most ? NO_ANSWER : pg_read_start(j, absolute, most);
}

value pg_read_start(judge *j, value absolute, size_t most) {
    char name[PG_MAX_PATH];
    pg_file file = pg_inspect(j, absolute);
    if (file.kind != PG_FILE_REGULAR || !may_ask(j, absolute, name))
        return NO_ANSWER;
    answer_room room = open_room(j, file.size < most ? file.size : most);
    return close_room(j, room,
                      j->call->world->read(j->call->context, name, room.bytes, room.capacity));
}

value pg_list_folder(judge *j, value absolute) {
    char name[PG_MAX_PATH];
    if (!may_ask(j, absolute, name))
        return NO_ANSWER;
    answer_room room = open_room(j, MAX_ANSWER);
    long length = j->call->world->list(j->call->context, name, room.bytes, room.capacity,
                                       MAX_LOOKS - j->disk.looks);
    value listing = close_room(j, room, length);
    if (length == PG_LIST_TOO_LONG)
        j->disk.looks = MAX_LOOKS;
    for (value rest = listing; pg_next_field(&rest, '\0').length;)
        j->disk.looks++;
    return listing;
}

bool pg_next_entry(value *listing, folder_entry *entry) {
    value field = pg_next_field(listing, '\0');
    if (field.length)
        *entry = (folder_entry){after(field, 1), (pg_file_kind)field.text[0]};
    return field.length != 0;
}

value pg_ask_git(judge *j, value folder, const word_list *arguments) {
    char name[PG_MAX_PATH];
    value whole = pg_concat(j, pg_concat(j, folder, LITERAL("\0")),
                            pg_join(j, arguments->items, arguments->count, LITERAL("\0")));
    const answer *known = recall(j, ASK_GIT, whole);
    if (known)
        return known->printed;
    if ((whole.flags & VALUE_UNKNOWN) || !may_ask(j, folder, name) ||
        j->disk.git_runs++ >= MAX_GIT_RUNS)
        return NO_ANSWER;
    const char **words = (const char **)take(j, (arguments->count + 1) * sizeof *words);
    for (uint32_t i = 0; i < arguments->count; i++)
        words[i] = pg_terminated(j, arguments->items[i]).text;
    words[arguments->count] = NULL;
    answer_room room = open_room(j, MAX_ANSWER);
    value printed = close_room(
        j, room, j->call->world->git(j->call->context, name, words, room.bytes, room.capacity));
    remember(j, (answer){.asked = ASK_GIT, .about = whole, .printed = printed});
    return printed;
}

const char *const *pg_host_environment(judge *j) {
    return j->call->world->environment(j->call->context);
}

long long pg_present_time(judge *j) {
    return j->call->world->now(j->call->context);
}

value pg_host_variable(judge *j, value name) {
    if (!j->call->world || name.length == 0)
        return NO_ANSWER;
    for (const char *const *entry = j->call->world->environment(j->call->context); *entry; entry++)
        if (**entry == name.text[0] && strncmp(*entry, name.text, name.length) == 0 &&
            (*entry)[name.length] == '=')
            return pg_value(*entry + name.length + 1, strlen(*entry + name.length + 1));
    return NO_ANSWER;
}
