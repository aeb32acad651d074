/* See transcript.h. A night's transcripts are large, so their records are freed one by one. */
#define _GNU_SOURCE
#include "launcher/transcript.h"
#include "base/files.h"
#include "base/map.h"
#include "launcher/keeper.h"
#include "launcher/places.h"
#include <fcntl.h>
#include <fts.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LOOK_EVERY_US = 500000, SILENCE_SECONDS = 60, MAX_DEPTH = 4 };

typedef struct {
    const journal *run;
    const json_t *shape;
    strings call_types, inputs, outputs;
    time_t began;
    bool aloud;
    map offsets; /* how much of each file has been read */

    const char *path; /* the file with the most records */
    size_t most_records, calls;
    json_int_t input, output;
    json_t *reply; /* several records may repeat one reply's usage */
    json_int_t reply_input, reply_output;
} reader;

static const char *elapsed(const reader *in) {
    long seconds = (long)(time(NULL) - in->began);
    return format("%ld:%02ld:%02ld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void say_call(const reader *in, const json_t *call) {
    const json_t *given =
        field(call, "arguments") ? field(call, "arguments") : field(call, "input");
    const char *subject = json_string_value(given);
    json_t *decoded = subject ? json_loads(subject, 0, NULL) : NULL;
    EACH (key, WORDS("path", "file_path", "cmd", "command"))
        if (text_field(decoded ? decoded : given, key))
            subject = text_field(decoded ? decoded : given, key);
    subject = subject ? copy_text(subject, strcspn(subject, "\n")) : "";
    say("%s %s %s", elapsed(in), text_field(call, "name"), masked(subject));
    json_decref(decoded);
}

static void find_calls(reader *in, json_t *value, int depth) {
    if (is_among(text_field(value, "type"), in->call_types.items) && text_field(value, "name")) {
        in->calls++;
        if (in->aloud)
            say_call(in, value);
    } else if (depth < MAX_DEPTH) {
        size_t i;
        const char *key;
        json_t *part;
        json_array_foreach (value, i, part)
            find_calls(in, part, depth + 1);
        json_object_foreach (value, key, part)
            find_calls(in, part, depth + 1);
    }
}

static json_int_t sum_of(const json_t *usage, strings keys) {
    json_int_t sum = 0;
    EACH (key, keys.items)
        sum += (uint32_t)json_integer_value(field(usage, key));
    return sum;
}

static void count_tokens(reader *in, const json_t *record) {
    const json_t *usage = field(record, text_field(in->shape, "usage"));
    const char *key = text_field(in->shape, "reply");
    if (!usage)
        return;
    json_t *reply = key ? json_incref(field(record, key)) : NULL;
    if (!json_equal(reply, in->reply))
        in->reply_input = in->reply_output = 0;
    json_decref(in->reply);
    in->reply = reply;
    json_int_t input = sum_of(usage, in->inputs), output = sum_of(usage, in->outputs);
    in->input += input - in->reply_input;
    in->output += output - in->reply_output;
    in->reply_input = input;
    in->reply_output = output;
}

static void read_new_records(reader *in, const char *path, off_t size) {
    off_t *offset = map_get(&in->offsets, 0, path);
    if (!offset)
        map_put(&in->offsets, 0, format("%s", path), offset = allocate(1, sizeof *offset));
    int file = *offset < size ? open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    FILE *stream = file < 0 ? NULL : fdopen(file, "r");
    if (!stream)
        return;
    fseeko(stream, *offset, SEEK_SET);
    char *line = NULL;
    size_t room = 0, records = 0;
    for (ssize_t length;
         (length = getline(&line, &room, stream)) > 0 && line[length - 1] == '\n';) {
        *offset += length;
        json_t *record = json_loadb(line, (size_t)length, JSON_ALLOW_NUL, NULL);
        const char *time = text_field(record, "timestamp");
        if (time && strcmp(time, text_field(in->run->facts, "started")) >= 0) {
            records++;
            find_calls(in, record, 0);
            count_tokens(in, record);
        }
        json_decref(record);
    }
    if (records > in->most_records) {
        in->most_records = records;
        in->path = format("%s", path);
    }
    free(line);
    fclose(stream);
}

static void read_transcripts(reader *in) {
    char *folder = (char *)text_field(in->run->facts, "sessions");
    FTS *walk =
        folder ? fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;
    if (!walk)
        return;
    free_json_values(true);
    for (const FTSENT *file; (file = fts_read(walk));)
        if (file->fts_info == FTS_F && ends_with(file->fts_name, ".jsonl") &&
            file->fts_statp->st_mtime >= in->began - 1)
            read_new_records(in, file->fts_path, file->fts_statp->st_size);
    json_decref(in->reply);
    in->reply = NULL;
    free_json_values(false);
    fts_close(walk);
}

static reader reader_of(const journal *run) {
    const json_t *shape = field(find_agent(text_field(run->facts, "agent"))->file, "transcript");
    return (reader){.run = run,
                    .shape = shape,
                    .call_types = list_field(shape, "calls"),
                    .inputs = list_field(shape, "input"),
                    .outputs = list_field(shape, "output"),
                    .began = seconds_of(text_field(run->facts, "started"))};
}

json_t *tally_transcripts(const journal *run) {
    reader in = reader_of(run);
    read_transcripts(&in);
    return json_pack("{ss?sIs{sIsI}}", "transcript", in.path ? printable(in.path) : NULL,
                     "tool_calls", (json_int_t)in.calls, "tokens", "input", in.input, "output",
                     in.output);
}

void show_progress(const journal *run) {
    reader in = reader_of(run);
    if (fork_helper(-1) != 0)
        return;
    in.aloud = true;
    for (time_t spoke = time(NULL);; usleep(LOOK_EVERY_US)) {
        size_t calls = in.calls;
        read_transcripts(&in);
        if (calls == in.calls && time(NULL) - spoke < SILENCE_SECONDS)
            continue;
        if (calls == in.calls)
            say("%s waiting for the model or a command", elapsed(&in));
        spoke = time(NULL);
    }
}
