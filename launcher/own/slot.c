/* The inputs of a launcher that policyc made from a blank. They follow the image in the slot, each
 * as four terminated texts: kind, name, length in decimal, and bytes. An empty kind ends them. */
#include "base/memory.h"
#include "launcher/inputs.h"
#include "tables/own/own.h"
#include <stdlib.h>
#include <string.h>

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

/* Returns where the next one begins. */
static const char *read_input(const char *at, launch_input *input) {
    input->kind = at;
    input->name = after(input->kind);
    const char *length = after(input->name);
    input->length = strtoul(length, NULL, 10);
    input->bytes = after(length);
    return input->bytes + input->length + 1;
}

const launch_input *own_inputs(void) {
    static launch_input *inputs;
    if (inputs)
        return inputs;
    size_t count = 0;
    for (const char *at = pg_after_own_image(); *at; count++)
        at = read_input(at, &(launch_input){0});
    inputs = allocate(count + 1, sizeof *inputs);
    const char *at = pg_after_own_image();
    for (size_t i = 0; i < count; i++)
        at = read_input(at, &inputs[i]);
    return inputs;
}
