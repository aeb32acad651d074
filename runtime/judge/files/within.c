/* Reading a file as a part of the call. It has a budget of its own and its own way out, so that
 * whatever it holds, the rest of the call is judged as if it had not been read. */
#include "judge/files/files.h"

enum {
    MAX_CHAIN = 16,
    STEPS_PER_FILE = 200000,
    STEPS_PER_FILE_BYTE = 2,
    STEPS_FOR_ALL_FILES = 4000000,
    STEPS_PER_RUN = 50
};

value pg_run_key(judge *j, value task, const value *arguments, uint32_t count) {
    word_list parts = {0};
    pg_push(j, &parts, task);
    pg_push(j, &parts,
            j->walk.state->folder->each[0].items ? j->walk.state->folder->each[0].items[0]
                                                 : UNKNOWN_VALUE);
    for (uint32_t i = 0; i < count; i++)
        pg_push(j, &parts, arguments[i]);
    return pg_join(j, parts.items, parts.count, LITERAL("\n"));
}

static bool is_endless(const origin *self) {
    unsigned length = 1;
    for (const origin *at = self->outer; at; at = at->outer, length++)
        if (self->key.length && at->file == self->file && same_text(at->key, self->key))
            return true;
    return length > MAX_CHAIN;
}

/* Apart from its caller, whose locals a jump would leave undefined. */
static void read_until_done(judge *j, file_reader *read, const void *context, outcome *result) {
    sigjmp_buf done;
    j->budget.done = &done;
    if (!sigsetjmp(done, 0)) {
        descend(j);
        *result = read(j, context);
    }
    j->budget.done = NULL;
}

static outcome read_once(judge *j, origin *self, file_reader *read, const void *context) {
    const surroundings around = j->around;
    const walker walk = j->walk;
    const budget outer = j->budget;
    scope *hits = j->ruling.scope;
    const site *place = j->ruling.site;
    long allowance = STEPS_PER_FILE + (long)self->file->text.length * STEPS_PER_FILE_BYTE;
    outcome result = either_way(j);
    if (j->files.steps_spent >= STEPS_FOR_ALL_FILES)
        return result;

    /* Whatever the file keeps, the call can go on in what is set aside here. */
    size_t reserve = self->outer ? 0 : arena_room(&j->budget.memory) / 4;
    if (reserve)
        arena_borrow(&j->budget.memory, reserve);
    j->budget.steps = allowance;
    j->budget.pressed_below = allowance / 2;
    j->around.origin = self;
    j->around.nested++;
    read_until_done(j, read, context, &result);
    arena_give_back(&j->budget.memory, reserve);

    j->files.steps_spent += STEPS_PER_RUN + allowance - j->budget.steps;
    j->budget.steps = outer.steps;
    j->budget.pressed_below = outer.pressed_below;
    j->budget.depth = outer.depth;
    j->budget.done = outer.done;
    j->around = around;
    j->walk.state = walk.state;
    j->walk.choices = walk.choices;
    j->walk.arrays = walk.arrays;
    j->ruling.scope = hits;
    j->ruling.site = place;
    j->ruling.withheld = NULL;
    return result;
}

/* It begins from the disk as the first reading found it. That reading has told the observer all. */
static void read_main_path(judge *j, origin *self, const disk_view *before, file_reader *read,
                           const void *context) {
    const surroundings around = j->around;
    const pg_call *call = j->call;
    pg_call unobserved = *call;
    unobserved.observer = NULL;
    change *changes = j->disk.changes;
    uint32_t change_count = j->disk.change_count;
    git_changes git = j->disk.git;
    j->disk.changes = before->changes;
    j->disk.change_count = before->change_count;
    j->disk.git = before->git;
    j->call = &unobserved;
    j->around.main_path_only = true;
    j->around.aside = 0;
    j->around.io.output = NULL;
    read_once(j, self, read, context);
    j->around = around;
    j->call = call;
    j->disk.changes = changes;
    j->disk.change_count = change_count;
    j->disk.git = git;
}

outcome pg_read_within(judge *j, origin self, file_reader *read, const void *context) {
    self.outer = j->around.origin;
    self.nested = NOT_FOUND;
    if (is_endless(&self))
        return either_way(j);
    const disk_view before = j->disk;
    origin first = self;
    outcome result = read_once(j, &first, read, context);
    if (first.objected && !pg_is_denied(j) && j->walk.reading != AS_UNLUCKY)
        read_main_path(j, &self, &before, read, context);
    return result;
}
