/* Lets a refusal name the path that it is about, and the folders that the agent has instead. */
#include "judge/disk/disk.h"

static const matched_path *find_path(const judge *j, uint32_t rule) {
    const matched_path *known = j->ruling.paths;
    while (known && known->rule != rule)
        known = known->next;
    return known;
}

void pg_note_matched_path(judge *j, uint32_t rule, value path) {
    if (j->policy->rules[rule].decision == PG_ALLOW || pg_is_denied(j) || find_path(j, rule))
        return;
    matched_path *added = take(j, sizeof *added);
    *added = (matched_path){j->ruling.paths, rule, pg_terminated(j, path)};
    keep(j);
    j->ruling.paths = added;
    pg_roots(j);
}

/* Adds to a terminated text, in whole characters. */
static void add_to_note(char note[static PG_MAX_NOTE], value text) {
    size_t length = strlen(note);
    uint32_t fitting = smaller(text.length, (uint32_t)(PG_MAX_NOTE - 1 - length));
    while (fitting && (byte_at(text, fitting) & 0xc0) == 0x80)
        fitting--;
    for (uint32_t i = 0; i < fitting; i++)
        note[length++] = is_unknown_byte(text.text[i]) ? '*' : text.text[i];
    note[length] = '\0';
}

void pg_name_matched_path(const judge *j, pg_verdict *verdict) {
    const matched_path *matched = find_path(j, j->ruling.rule);
    if (!matched)
        return;
    add_to_note(verdict->path, matched->path);
    for (uint32_t i = 0; i < j->disk.roots.count; i++) {
        add_to_note(verdict->roots, i ? LITERAL(", ") : EMPTY_VALUE);
        add_to_note(verdict->roots, j->disk.roots.items[i]);
    }
}
