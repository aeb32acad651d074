/* See runs.h. */
#include "manage/hosts/runs.h"
#include "base/files.h"
#include "manage/hosts/agents.h"
#include "manage/hosts/tally.h"
#include "manage/hosts/transcript.h"
#include "store/audit_log.h"
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Each host ends a transcript's name with its id for the session, which has this shape. */
#define SESSION_ID "00000000-0000-0000-0000-000000000000"

typedef struct {
    bool is_counted;
} session;

static void count_once(run_count *runs, session *run) {
    runs->guarded += !run->is_counted;
    run->is_counted = true;
}

void note_session(run_count *runs, const json_t *record) {
    const char *id = text_member(record, "session");
    if (!*id || map_get(&runs->nameless, 0, text_member(record, "host")))
        return;
    session *run = map_get(&runs->sessions, 0, id);
    if (!run)
        map_put(&runs->sessions, 0, format("%s", id), run = allocate(1, sizeof *run));
    if (is_in_period(runs->period, text_member(record, "time")))
        count_once(runs, run);
}

static void note_start(void *context, json_t *record) {
    run_count *runs = context;
    const char *host = text_member(record, "host");
    if (*text_member(record, "session")) {
        note_session(runs, record);
    } else if (is_in_period(runs->period, text_member(record, "time"))) {
        runs->guarded++;
        map_put(&runs->nameless, 0, format("%s", host), runs);
    }
}

void read_starts(run_count *runs) {
    read_records(runs->period, PG_AUDIT_RUNS, note_start, runs);
}

/* Codex gives a subagent a transcript of its own, and hooks it as part of its parent's run. */
static bool is_subagents(const char *path) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return false;
    json_t *first = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    bool is =
        json_object_get(json_object_get(json_object_get(first, "payload"), "source"), "subagent");
    json_decref(first);
    fclose(stream);
    return is;
}

static void compare_transcripts(run_count *runs, const agent *host) {
    strings files = {0};
    const char *latest = NULL, *latest_time = "";
    size_t unguarded = 0;
    find_transcripts(join_path(agent_folder(host), host->transcripts), &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        struct stat status;
        if (strlen(base_name(path)) < strlen(SESSION_ID ".jsonl") ||
            fnmatch("*-*-*-*-*", base_name(path), 0) != 0 || stat(path, &status) != 0)
            continue;
        const char *time = log_time(status.st_mtime);
        if (!is_in_period(runs->period, time))
            continue;
        const char *id = path + strlen(path) - strlen(SESSION_ID ".jsonl");
        session *run = map_get(&runs->sessions, 0, copy_text(id, strlen(SESSION_ID)));
        if (run) {
            count_once(runs, run);
        } else if (!is_subagents(path)) {
            unguarded++;
            if (strcmp(time, latest_time) > 0) {
                latest = path;
                latest_time = time;
            }
        }
    }
    if (unguarded)
        GAP(runs->period, "unguarded", "%s of %s left no sign of the guard. The latest is %s",
            counted(unguarded, "run"), host->title, latest);
}

void find_unguarded_runs(run_count *runs) {
    agent_list hosts = all_agents();
    for (size_t i = 0; i < hosts.count; i++)
        if (hosts.items[i]->transcripts)
            compare_transcripts(runs, hosts.items[i]);
}
