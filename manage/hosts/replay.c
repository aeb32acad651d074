/* `policyc replay`: what a policy would have refused in the sessions that a user has already had.
 * The calls go to a real guard, a few megabytes at a time. Nothing is run and nothing is logged. */
#include "base/child.h"
#include "base/files.h"
#include "manage/build.h"
#include "manage/hosts/agents.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include "manage/hosts/transcript.h"
#include "manage/subcommands.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BATCH_BYTES = 4 << 20, QUIET_SECONDS = 2 };

typedef struct {
    const char *path;
    size_t line;
} call_place;

typedef struct {
    const char *guard;
    strings files;
    buffer payloads;
    VECTOR(call_place) places; /* of the calls in `payloads` */
    tally refusals;
    size_t files_read, transcripts, calls, damaged;
    time_t next_progress;
    bool progress_shown, failed;
} replay;

static bool find_own_transcripts(strings *files) {
    agent_list hosts = all_agents();
    for (size_t i = 0; i < hosts.count; i++) {
        const agent *host = hosts.items[i];
        if (host->transcripts &&
            !find_transcripts(join_path(agent_folder(host), host->transcripts), files))
            return false;
    }
    return true;
}

static bool list_files(strings paths, strings *files) {
    for (size_t i = 0; i < paths.count; i++) {
        if (!path_exists(paths.items[i]))
            return cannot("read", paths.items[i]);
        if (!is_folder(paths.items[i]))
            PUSH(*files, paths.items[i]);
        else if (!find_transcripts(paths.items[i], files))
            return false;
    }
    return paths.count || find_own_transcripts(files);
}

static void read_answer(replay *r, const char *line, size_t length, call_place place) {
    json_t *answer = json_loadb(line, length, JSON_ALLOW_NUL, NULL);
    if (strcmp(text_member(answer, "decision"), "allow") == 0) {
        json_decref(answer);
        return;
    }
    json_object_del(answer, "id");
    json_object_set_new(answer, "transcript", json_string(place.path));
    json_object_set_new(answer, "line", json_integer((json_int_t)place.line));
    tally_call(&r->refusals, NULL, answer);
}

static void judge_pending(replay *r) {
    buffer answers = {0};
    child job = {.argv = WORDS(r->guard, "hook", "--lines", "--dry-run"),
                 .input = &r->payloads,
                 .output = &answers};
    if (!r->places.count)
        return;
    r->failed |= !child_succeeds(&job);
    const char *line = answers.length ? answers.bytes : "";
    for (size_t i = 0; i < r->places.count && !r->failed; i++) {
        size_t length = strcspn(line, "\n");
        if (!line[length])
            r->failed = !complain("%s left calls unanswered", r->guard);
        else
            read_answer(r, line, length, r->places.items[i]);
        line += length + 1;
    }
    r->calls += r->places.count;
    r->places.count = r->payloads.length = 0;
    release(answers.bytes);
}

static void show_progress(replay *r) {
    if (time(NULL) < r->next_progress)
        return;
    bool live = isatty(STDERR_FILENO);
    fprintf(stderr, "%sread %zu of %s; %s so far%s", live ? "\r" : "", r->files_read,
            counted(r->files.count, "file"), counted(r->calls + r->places.count, "call"),
            live ? "" : "\n");
    fflush(stderr);
    r->progress_shown = live;
    r->next_progress = time(NULL) + (live ? 1 : QUIET_SECONDS);
}

static bool read_transcript(replay *r, const char *path) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return cannot("read", path);
    transcript file = {0};
    char *line = NULL;
    size_t room = 0;
    ssize_t length = 0;
    for (size_t number = 1; !r->failed && (length = getline(&line, &room, stream)) > 0; number++) {
        for (size_t calls =
                 read_transcript_line(&file, (pg_text){line, (size_t)length}, &r->payloads);
             calls > 0; calls--)
            PUSH(r->places, (call_place){path, number});
        if (r->payloads.length >= BATCH_BYTES)
            judge_pending(r);
        show_progress(r);
    }
    bool whole = !ferror(stream) || cannot("read", path);
    r->transcripts += file.recognised;
    r->damaged += file.recognised ? file.damaged : 0;
    close_transcript(&file);
    free(line);
    fclose(stream);
    return whole;
}

static void print_report(replay *r, const char *policy, bool as_json) {
    size_t refused = r->refusals.count;
    if (as_json) {
        puts(dump_json(json_pack("{s:i,s:I,s:I,s:I,s:I,s:o}", "version", 1, "transcripts",
                                 (json_int_t)r->transcripts, "calls", (json_int_t)r->calls,
                                 "refused", (json_int_t)refused, "damaged_lines",
                                 (json_int_t)r->damaged, "groups", tally_as_json(&r->refusals)),
                       JSON_COMPACT));
        return;
    }
    printf("Of %s in %s, %s would have refused %zu (%.2f%%).\n", counted(r->calls, "call"),
           counted(r->transcripts, "transcript"), printable(policy), refused,
           r->calls ? 100.0 * (double)refused / (double)r->calls : 0.0);
    print_tally(&r->refusals);
}

static bool replay_files(replay *r, const char *policy, bool as_json) {
    bool whole = true;
    r->next_progress = time(NULL) + QUIET_SECONDS;
    for (; r->files_read < r->files.count && !r->failed; r->files_read++)
        whole = read_transcript(r, r->files.items[r->files_read]) && whole;
    judge_pending(r);
    if (r->progress_shown)
        fputs("\r\033[K", stderr);
    if (r->failed || !r->transcripts) {
        json_decref(tally_as_json(&r->refusals));
        return !r->failed && complain("found no transcript of Claude Code, Codex or Pi");
    }
    print_report(r, policy, as_json);
    if (r->transcripts < r->files.count)
        complain("passed over %s of no known host",
                 counted(r->files.count - r->transcripts, "file"));
    if (r->damaged)
        complain("passed over %s", counted(r->damaged, "damaged line"));
    return whole;
}

int run_replay(char **words) {
    const char *policy = NULL;
    bool as_json = false;
    const option accepted[] = {{"--policy", .value = &policy}, {"--json", .flag = &as_json}, {0}};
    strings paths = {0};
    replay r = {.guard = deciding_guard("/")};
    if (!read_arguments(words, accepted, 0, (size_t)-1, &paths))
        return EXIT_USAGE;
    if (!list_files(paths, &r.files))
        return 1;
    if (!policy && r.guard)
        return !replay_files(&r, "your installed policy", as_json);
    if (!policy) {
        r.guard = installed_path("bin/policy-guard");
        return !replay_files(&r, "the default policy", as_json);
    }
    const char *work = make_work_folder(NULL);
    if (!work)
        return 1;
    r.guard = join_path(work, "policy-guard");
    bool done = build_programs(policy, work, BUILD_GUARD) && replay_files(&r, policy, as_json);
    remove_work_folder(work);
    return !done;
}
