/* Numbers the options that conditions test. The runtime gathers one 64-bit set on its way from a
 * program to a subcommand, so two options that one call can give never share a bit. */
#include "compiler/check/check.h"

enum { LAST_BIT = 63 };

typedef struct {
    uint64_t *taken;   /* by each command's own options */
    size_t *last_walk; /* that reached each command */
    size_t walk;
} numbering;

static uint64_t taken_along(numbering *state, command *start, bool upwards) {
    VECTOR(command *) pending = {0};
    uint64_t taken = 0;
    state->walk++;
    PUSH(pending, start);
    while (pending.count) {
        const command *at = pending.items[--pending.count];
        if (!at || state->last_walk[at->index] == state->walk)
            continue;
        state->last_walk[at->index] = state->walk;
        taken |= state->taken[at->index];
        for (size_t i = 0; upwards && i < at->callers.count; i++)
            PUSH(pending, at->callers.items[i]);
        for (size_t i = 0; !upwards && i < at->subcommands.count; i++)
            PUSH(pending, at->subcommands.items[i]->target);
    }
    release((void *)pending.items);
    return taken;
}

static void number_options(numbering *state, command *owner) {
    uint64_t taken = 0;
    for (size_t i = 0; i < owner->spellings.count; i++) {
        command_option *option = owner->spellings.items[i].option;
        if (!option->tested_at || option->bit)
            continue;
        if (!taken)
            taken = 1 | taken_along(state, owner, true) | taken_along(state, owner, false);
        if (taken == UINT64_MAX) {
            error_at(option->tested_at,
                     "at most %d options of \"%s\" and the commands around it can be tested",
                     LAST_BIT, owner->name);
            return;
        }
        option->bit = (uint8_t)__builtin_ctzll(~taken);
        taken |= (uint64_t)1 << option->bit;
        state->taken[owner->index] |= (uint64_t)1 << option->bit;
    }
}

void assign_option_bits(policy *model) {
    size_t count = model->commands.count;
    numbering state = {allocate(count, sizeof(uint64_t)), allocate(count, sizeof(size_t)), 0};
    for (size_t i = 0; i < count; i++)
        number_options(&state, model->commands.items[i]);
}
