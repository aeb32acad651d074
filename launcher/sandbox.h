/* From a request to a plan, and from a plan to a program running under Nono. */
#ifndef LAUNCH_SANDBOX_H
#define LAUNCH_SANDBOX_H

#include "launcher/plan.h"
#include "launcher/subcommands.h"
#include <sys/types.h>

/* Refuses a request that cannot be made safe. It creates nothing: until open_run(), the run's own
 * folders have XXXXXX in place of their random part. */
plan make_plan(const request *asked, const json_t *record);

/* The name of a temporary folder before mkdtemp(3), and the paths that follow from a run's. */
char *temp_template(void);
void name_run(plan *launch, const char *run_folder);

/* Refuses a key file that is missing, open to others, or more than the key. */
void require_key(const plan *launch);

/* Why the kernel cannot enforce the profile, or NULL. The second refuses such a kernel, and
 * returns whether it also confines signals. */
const char *kernel_fault(void);
bool require_kernel(void);

/* The profile, on which every proof holds. */
const char *proven_profile(const plan *launch);

/* The rest are for the keeper only. */

/* A private folder that is removed at exit, after every descendant has been ended. */
const char *make_temp_folder(void);

/* Makes the run's folders, which are removed likewise. */
void open_run(plan *launch);

typedef struct {
    const json_t *contents;
    pid_t validator;
} written_profile;

/* Writes the profile, proves what it reads back, and starts Nono's validation of it. */
written_profile write_profile(const plan *launch);

/* Waits for that, and runs a command in the profile. `targets` is as for start_confined(). Its
 * standard input is `input`, or ours if that is NULL. Returns what supervise() does. */
int run_confined(const plan *launch, written_profile profile, destinations targets,
                 const char *const *command, const char *input, long seconds);

/* Whether the recorded Nono's profiles have linux.isolate. */
bool nono_knows_isolation(const json_t *record);

/* After run_confined(): whether Nono says that this caller may run this controlled command. */
bool nono_permits(const plan *launch, const char *caller, const char *name,
                  const char *const *words);

#endif
