/* policy-launch's subcommands. Each returns the exit status. */
#ifndef LAUNCH_SUBCOMMANDS_H
#define LAUNCH_SUBCOMMANDS_H

#include "launcher/plan.h"

enum { EXIT_REFUSED = 2 };

/* The command line. NULL is an option that was not given. */
typedef struct {
    const char *agent, *provider, *worktree, *core, *broker;
    const char *model, *max_time, *instructions, *approve, *from, *run;
    strings registries, env_files;
    bool json, resume, live, untested_nono;
    long seconds; /* of max_time; else 0 */
} request;

int run_promote(const request *asked);
int run_rollback(const request *asked);
int run_status(const request *asked);
int run_profile(const request *asked);
int run_prove(const request *asked);
int run_run(const request *asked);
int run_report(const request *asked);
int run_undo(const request *asked);

/* Runs the agent in the sandbox, on a prompt or, if that is NULL, in its own UI. For the keeper
 * only. */
int run_agent(const request *asked, plan launch, const char *prompt);

/* Tries the profile in a real sandbox, and prints a line a claim. For the keeper only. */
bool try_claims(const request *asked, const json_t *record);

#endif
