/* report and undo. */
#include "base/files.h"
#include "launcher/commits.h"
#include "launcher/places.h"
#include "launcher/snapshot.h"
#include "launcher/subcommands.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { SHOWN_ROWS = 30 };

static const char *asked_worktree(const request *asked) {
    return resolved_path(asked->worktree ? asked->worktree : ".");
}

static journal asked_run(const request *asked) {
    const char *state = state_of(asked_worktree(asked));
    strings ids = journal_ids(state);
    if (!ids.count)
        refuse("no run is recorded in %s; name its folder with --worktree", asked_worktree(asked));
    if (asked->run && !is_among(asked->run, ids.items))
        refuse("there is no run %s here; there are %s", asked->run, joined(ids.items, ", "));
    return open_journal(state, asked->run ? asked->run : ids.items[ids.count - 1]);
}

static json_t *report_of(const journal *run) {
    json_t *facts = json_deep_copy(run->facts), *report = json_object();
    if (!field(facts, "outcome")) {
        json_object_set_new(facts, "outcome", json_string("running"));
        json_object_update(facts, survey_run(run));
        json_object_set_new(facts, "commits", commits_of(run));
    }
    const char *ended = text_field(facts, "ended");
    if (ended || equal(text_field(facts, "outcome"), "running"))
        json_object_set_new(facts, "seconds",
                            json_integer((ended ? seconds_of(ended) : time(NULL)) -
                                         seconds_of(text_field(facts, "started"))));
    json_object_set(facts, "start_commit", field(facts, "git.head"));
    EACH (key, WORDS("version", "id", "worktree", "agent", "provider", "model", "policy", "started",
                     "ended", "seconds", "outcome", "undone", "start_commit", "commits", "files",
                     "tool_calls", "tokens", "transcript", "saved_copies", "refused"))
        json_object_set(report, key, field(facts, key) ? field(facts, key) : json_null());
    return report;
}

static long long number_at(const json_t *report, const char *path) {
    return json_integer_value(field(report, path));
}

static void print_section(const char *title, strings rows) {
    printf("\n%s: %zu\n", title, rows.count);
    for (size_t i = 0; i < rows.count && i < SHOWN_ROWS; i++)
        printf("  %s\n", printable(rows.items[i]));
    if (rows.count > SHOWN_ROWS)
        printf("  and %zu more, which --json lists\n", rows.count - SHOWN_ROWS);
}

/* Two members of each object in a list. */
static strings pairs_at(const json_t *report, const char *path, const char *first,
                        const char *second) {
    strings rows = {0};
    size_t i;
    json_t *row;
    json_array_foreach (field(report, path), i, row) {
        const char *left = text_field(row, first), *right = text_field(row, second);
        enum { SHORT_ID = 12 };
        push_string(&rows, format("%.*s  %s", equal(first, "id") ? SHORT_ID : -1, left ? left : "",
                                  right ? right : ""));
    }
    return rows;
}

static void print_report(const json_t *report) {
    long long seconds = number_at(report, "seconds");
    printf("Run %s of %s in %s\n", text_field(report, "id"), text_field(report, "agent"),
           printable(text_field(report, "worktree")));
    printf("  outcome     %s%s\n", text_field(report, "outcome"),
           text_field(report, "undone") ? ", and undone" : "");
    printf("  time        from %.19sZ", text_field(report, "started"));
    if (json_is_integer(field(report, "seconds")))
        printf(", for %lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    printf("\n  tokens      %lld in and %lld out, with %lld tool calls\n",
           number_at(report, "tokens.input"), number_at(report, "tokens.output"),
           number_at(report, "tool_calls"));
    const char *transcript = text_field(report, "transcript");
    printf("  transcript  %s\n", transcript ? transcript : "none");
    if (number_at(report, "saved_copies"))
        printf("  saved       %lld entries, which `policyc saved` lists\n",
               number_at(report, "saved_copies"));

    print_section("Commits", pairs_at(report, "commits", "id", "subject"));
    strings files = {0};
    EACH (kind, WORDS("changed", "deleted", "added"))
        EACH (path, list_field(field(report, "files"), kind).items)
            push_string(&files, format("%-7s  %s", kind, path));
    print_section("Files", files);
    print_section("Refused by the guard", pairs_at(report, "refused.guard", "rule", "input"));
    print_section("Refused by the git gate", list_field(report, "refused.git"));
    print_section("Refused by the proxy", pairs_at(report, "refused.proxy", "request", "reason"));
}

int run_report(const request *asked) {
    close_killed_runs(state_of(asked_worktree(asked)));
    journal run = asked_run(asked);
    const json_t *report = report_of(&run);
    if (asked->json)
        puts(json_dumps(report, JSON_INDENT(2)));
    else
        print_report(report);
    return EXIT_SUCCESS;
}

/* A run whose launcher has just been killed takes a few seconds to end. */
static bool lock_out_runs(const char *state) {
    enum { TRIES = 80, PAUSE_US = 100000 };
    for (int try = 0; try < TRIES; try++, usleep(PAUSE_US))
        if (lock_path(format("%s.lock", state), LOCK_EX | LOCK_NB) >= 0)
            return true;
    return false;
}

int run_undo(const request *asked) {
    const char *state = state_of(asked_worktree(asked));
    if (journal_ids(state).count && !lock_out_runs(state))
        refuse("a run is at work in %s; wait for it, or stop it", asked_worktree(asked));
    require(close_killed_runs(state));
    journal run = asked_run(asked);
    if (field(run.facts, "undone")) {
        say("run %s has been undone already; --run ID undoes an earlier one", run.id);
        return EXIT_SUCCESS;
    }
    require_rewindable(&run);
    bool whole = restore_snapshot(&run);
    if (!(rewind_repository(&run) && whole))
        return EXIT_FAILURE;
    json_object_set_new(run.facts, "undone", json_string(time_now()));
    save_journal(&run);
    say("%s is as run %s found it", asked_worktree(asked), run.id);
    return EXIT_SUCCESS;
}
