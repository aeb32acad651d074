/* A command is read once for each combination of the values that it may meet. Past a budget the
 * further values are no longer combined: they take turns together, so that each is still seen, and
 * in one more reading all of them are unknown. */
#include "judge/shell/walk.h"

enum { MAX_READINGS = 64, MAX_TURNS_WHEN_PRESSED = 4 };

static bool is_pressed(const judge *j) {
    return j->budget.steps < j->budget.pressed_below;
}

/* The present turn of a new choice. */
static uint32_t add_choice(choices *c, uint32_t count) {
    assert(c->made < MAX_CHOICES);
    if (c->made == c->known)
        c->taken[c->known++] = 0;
    c->count[c->made] = count;
    return c->taken[c->made++];
}

static uint32_t choose(judge *j, uint32_t count, bool may_be_unknown) {
    choices *c = j->walk.choices;
    if (count <= 1 || !c)
        return 0;
    if (c->pressed && may_be_unknown && count > MAX_TURNS_WHEN_PRESSED)
        return count;
    if (!c->takes_turns && !c->pressed && (c->made == 0 || c->readings * count <= MAX_READINGS)) {
        c->readings *= smaller(count, MAX_READINGS);
        return add_choice(c, count) % count;
    }
    if (!c->takes_turns)
        add_choice(c, 1);
    c->takes_turns = true;
    uint32_t last = c->made - 1, turns = count + may_be_unknown;
    c->count[last] = turns > c->count[last] ? turns : c->count[last];
    if (!may_be_unknown)
        return c->taken[last] % count;
    return c->taken[last] == 0 ? count : (c->taken[last] - 1) % count;
}

uint32_t pg_choose(judge *j, uint32_t count) {
    return choose(j, count, false);
}

uint32_t pg_choose_or_unknown(judge *j, uint32_t count) {
    return choose(j, count, true);
}

static bool next_reading(choices *c) {
    while (c->made && c->taken[c->made - 1] + 1 >= c->count[c->made - 1])
        c->made--;
    if (c->made == 0)
        return false;
    c->taken[c->made - 1]++;
    c->known = c->made;
    return true;
}

outcome pg_each_way(judge *j, const sh_node *node, const state *s, way_walker *walk) {
    choices ways = {.pressed = is_pressed(j)}, *outer = j->walk.choices;
    j->walk.choices = &ways;
    uint32_t branches = j->around.branches;
    outcome all = {NULL, NULL};
    do {
        arena_position taken = taken_so_far(j);
        ways.made = 0;
        ways.readings = 1;
        ways.takes_turns = false;
        j->walk.state = s;
        all = merge_outcomes(j, all, walk(j, node));
        release(j, taken);
        j->around.branches = branches + 1;
    } while (next_reading(&ways));
    j->around.branches = branches;
    j->walk.choices = outer;
    return all;
}
