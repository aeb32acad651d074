/* The reviewed inputs that policyc checks and compiles into policy-launch, in launch_tables.c. */
#ifndef LAUNCH_INPUTS_H
#define LAUNCH_INPUTS_H

#include <stddef.h>

typedef struct {
    const char *kind; /* of compiler/check/launch/launch.c, or "extension" */
    const char *name; /* without ".json"; an extension's is its path in the store */
    const char *bytes;
    size_t length;
} launch_input;

/* Defined by launch_tables.c. Ends with a zeroed row. */
extern const launch_input launch_inputs[];

/* Those of the running launcher, likewise: from that array, or from the slot (own/). */
const launch_input *own_inputs(void);

#endif
