/* See journal.h. */
#define _GNU_SOURCE
#include "launcher/journal.h"
#include "base/files.h"
#include "launcher/commits.h"
#include "launcher/git_copy.h"
#include "launcher/invocation.h"
#include "launcher/keeper.h"
#include "launcher/refusals.h"
#include "launcher/snapshot.h"
#include "launcher/transcript.h"
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { JOURNAL_VERSION = 1, KEPT_JOURNALS = 20 };

static const char *utc(const char *pattern, struct timespec time) {
    char text[32];
    strftime(text, sizeof text, pattern, gmtime(&time.tv_sec));
    return format("%s.%03ld", text, time.tv_nsec / 1000000);
}

static struct timespec now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time;
}

const char *time_now(void) {
    return format("%sZ", utc("%Y-%m-%dT%H:%M:%S", now()));
}

time_t seconds_of(const char *time) {
    struct tm parts = {0};
    return strptime(time, "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : 0;
}

const char *journals_folder(const char *state) {
    return format("%s.runs", state);
}

static bool is_live(const journal *run) {
    int lock = lock_path(run->folder, LOCK_SH | LOCK_NB);
    if (lock >= 0)
        close(lock);
    return lock < 0;
}

/* Those of old runs, and of launches that were refused after they had begun one. */
static void remove_old_journals(const char *state) {
    strings ids = journal_ids(state);
    size_t old = ids.count < KEPT_JOURNALS ? 0 : ids.count - KEPT_JOURNALS + 1;
    EACH (name, folder_names(journals_folder(state)).items) {
        journal run = {.folder = join_path(journals_folder(state), name)};
        bool wanted = ids.count && is_among(name, ids.items + old);
        if (!wanted && !is_live(&run))
            remove_tree(run.folder);
    }
}

journal begin_journal(const plan *launch) {
    remove_old_journals(launch->state);
    journal run = {
        .id = format("%s%s", utc("%Y%m%d-%H%M%S", now()), strrchr(launch->run_folder, '-'))};
    run.folder = join_path(journals_folder(launch->state), run.id);
    require(make_folders(run.folder, PRIVATE_FOLDER_MODE));
    require(lock_path(run.folder, LOCK_EX) >= 0 || cannot("lock", run.folder));
    run.facts = json_pack("{si ss ss ss ss ss ss ss ss}", "version", JOURNAL_VERSION, "id", run.id,
                          "worktree", launch->worktree, "agent", launch->agent->name, "provider",
                          launch->provider, "started", time_now(), "run_state", launch->run_state,
                          "run_folder", launch->run_folder, "sessions", sessions_folder(launch));
    return run;
}

void save_journal(const journal *run) {
    const char *text = format("%s\n", json_dumps(run->facts, JSON_INDENT(2)));
    require(write_file(join_path(run->folder, "run.json"), text, strlen(text), PRIVATE_FILE_MODE));
}

strings journal_ids(const char *state) {
    strings ids = {0};
    EACH (name, folder_names(journals_folder(state)).items)
        if (path_exists(format("%s/%s/run.json", journals_folder(state), name)))
            push_string(&ids, name);
    return ids;
}

journal open_journal(const char *state, const char *id) {
    journal run = {id, join_path(journals_folder(state), id), NULL};
    const char *path = join_path(run.folder, "run.json");
    run.facts = json_load_file(path, JSON_ALLOW_NUL, NULL);
    if (json_integer_value(field(run.facts, "version")) > JOURNAL_VERSION)
        refuse("%s was written by a later policy-launch; use that one", path);
    EACH (key, WORDS("worktree", "agent", "provider", "started", "run_state", "run_folder"))
        if (!text_field(run.facts, key))
            refuse("%s is damaged; move its folder away", path);
    return run;
}

json_t *survey_run(const journal *run) {
    json_t *facts = tally_transcripts(run);
    json_object_set_new(facts, "files", changed_files(run));
    json_object_set_new(facts, "refused", read_refusals(run));
    return facts;
}

static bool bring_work_back(const journal *run) {
    const char *copy = join_path(run->folder, "git");
    if (field(run->facts, "commits"))
        return remove_tree(copy);
    json_t *held = json_array(), *start = field(run->facts, "git");
    if (is_folder(copy) && !return_work(copy, start, run->id, held))
        return complain("the run's commits are still in %s; the next run, report or undo tries "
                        "again, and moving that folder away gives them up",
                        copy);
    json_array_extend(field(run->facts, "refused.git"), held);
    json_object_set_new(start, "returned", json_true());
    json_object_set_new(run->facts, "commits", commits_of(run));
    json_object_del(start, "refs");
    save_journal(run);
    return remove_tree(copy);
}

bool close_journal(const journal *run, const char *outcome) {
    if (!field(run->facts, "outcome")) {
        json_object_set_new(run->facts, "outcome", json_string(outcome));
        json_object_update(run->facts, survey_run(run));
        collect_saved_copies(run);
        save_journal(run);
        log_refusals(run);
    }
    return bring_work_back(run);
}

bool close_killed_runs(const char *state) {
    bool closed = true;
    EACH (id, journal_ids(state).items) {
        int lock = lock_path(join_path(journals_folder(state), id), LOCK_EX | LOCK_NB);
        if (lock < 0)
            continue;
        journal run = open_journal(state, id);
        bool killed = !field(run.facts, "outcome");
        if (killed)
            end_strays(text_field(run.facts, "run_folder"));
        closed &= close_journal(&run, "killed");
        if (killed)
            EACH (key, WORDS("run_state", "run_folder"))
                remove_tree(text_field(run.facts, key));
        close(lock);
    }
    return closed;
}
