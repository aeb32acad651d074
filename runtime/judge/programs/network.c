/* URLs, the hosts that they name, and what is sent to them. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/secrets/secrets.h"

enum { SECRETS = TAINT_SECRET | TAINT_ENVIRONMENT };

bool pg_judge_name(judge *j, uint32_t list, value name) {
    const pg_name_mark *rows = &j->policy->name_marks[list];
    uint32_t count = 0, total = 0;
    while (rows[total].glob)
        total++;
    spend(j, total / 8);
    pg_mark *marks = take(j, total * sizeof *marks);
    for (uint32_t i = 0; i < total; i++)
        if (pg_fits(j->policy, rows[i].glob, name) && !pg_merge_mark(marks, count, rows[i].mark))
            marks[count++] = rows[i].mark;
    return pg_apply_marks(j, marks, count, name.text);
}

typedef struct {
    value host, path;
} url_parts;

/* Where the authority that begins at `start` ends. Moves `start` past the last @ in it. */
static uint32_t scan_authority(value url, uint32_t *start) {
    uint32_t end = *start + (uint32_t)text_find_any(as_text(after(url, *start)), "/?#\\");
    for (uint32_t at = *start; at < end; at++)
        if (url.text[at] == '@')
            *start = at + 1;
    return end;
}

/* The length of `scheme://`, or 0. */
static uint32_t scan_scheme(value url) {
    uint32_t end = (uint32_t)text_find_any(as_text(url), ":/");
    return STARTS(after(url, end), "://") ? end + 3 : 0;
}

static url_parts split_url(value url) {
    uint32_t start = scan_scheme(url);
    uint32_t end = scan_authority(url, &start);
    value host = slice(url, start, end);
    if (byte_at(host, 0) == '[')
        host = slice(host, 1, find_byte(host, 1, ']'));
    else
        host = slice(host, 0, find_byte(host, 0, ':'));
    host.length -= last_byte(host) == '.';
    return (url_parts){host, after(url, end)};
}

static bool is_loopback(value host) {
    if (pg_glob(LITERAL("localhost"), host, true) || pg_glob(LITERAL("*.localhost"), host, true))
        return true;
    bool numeric = STARTS(host, "127.");
    for (uint32_t i = 4; numeric && i < host.length; i++)
        numeric = is_digit(host.text[i]) || host.text[i] == '.';
    return numeric || IS(host, "::1") || IS(host, "0.0.0.0");
}

static bool is_file_url(value url) {
    return pg_glob(LITERAL("file:?*"), url, true);
}

/* Returns whether its host is another machine. */
static bool judge_url(judge *j, value url, const url_parts *parts) {
    if (is_file_url(url)) {
        value path = STARTS(after(url, 5), "//") ? parts->path : after(url, 5);
        pg_judge_use(j, path, PG_EFFECT_READ, PATH_FOLLOW);
        return false;
    }
    value host = parts->host;
    if (host.length == 0 || host.text[0] == '.')
        return false;
    if (j->policy->hosts)
        pg_judge_name(j, j->policy->hosts, host.flags & VALUE_UNKNOWN ? UNKNOWN_VALUE : host);
    bool remote = !is_loopback(host);
    if (remote)
        pg_raise(j, FINDING_REMOTE_HOST);
    return remote;
}

void pg_judge_url(judge *j, value url) {
    url_parts parts = split_url(url);
    judge_url(j, url, &parts);
}

void pg_take_url(judge *j, invocation *run, value url, bool saved) {
    url_parts parts = split_url(url);
    run->has_url = true;
    run->has_remote_url |= judge_url(j, url, &parts);
    /* A token before the @ is how a URL logs in. */
    run->sends_secret |=
        (url.flags & SECRETS) && ((parts.host.flags | parts.path.flags) & VALUE_UNKNOWN);
    if (!saved)
        return;
    value name = slice(parts.path, 0, find_byte(parts.path, 0, '?'));
    name = last_byte(name) == '/' || name.length == 0 ? UNKNOWN_NAME : pg_basename(name);
    name = pg_replace(j, name, UNKNOWN_VALUE, UNKNOWN_NAME);
    name.flags &= VALUE_UNKNOWN;
    pg_apply_role(j, run, ROLE_WRITE, pg_path_below(j, LITERAL("."), name));
}

bool pg_is_local_url(value url) {
    return is_loopback(split_url(url).host);
}

static bool is_endpoint(judge *j, const binding *variable, const void *command) {
    return (variable->attributes & NAME_EXPORTED) &&
           pg_setting_role(j->policy, ((const pg_command *)command)->settings, variable->name) ==
               ROLE_ENDPOINT;
}

static bool may_be_remote_endpoint(judge *j, const binding *variable, const void *command) {
    if (!is_endpoint(j, variable, command))
        return false;
    for (const possibility *one = variable->each; one < variable->each + variable->count; one++)
        if (one->kind != HOLDS_VALUES || one->count != 1 || !pg_is_local_url(one->items[0]))
            return true;
    return false;
}

/* The last option decides, and without one, the variables. */
bool pg_has_local_endpoint(judge *j, const invocation *run) {
    word_list given = pg_arguments_in(j, run, ROLE_ENDPOINT);
    if (given.count)
        return pg_is_local_url(given.items[given.count - 1]);
    const trie *variables = j->walk.state->variables;
    return pg_trie_any(j, variables, is_endpoint, run->command) &&
           !pg_trie_any(j, variables, may_be_remote_endpoint, run->command);
}

void pg_take_message(judge *j, invocation *run, value text) {
    run->sends_secret |= (text.flags & SECRETS) != 0;
    spend(j, text.length / BYTES_PER_STEP);
    if ((text.flags & TAINT_DELETING_MUTATION) || pg_has_deleting_mutation(text))
        pg_raise(j, FINDING_DELETING_MUTATION);
}

void pg_send_file(judge *j, invocation *run, value path) {
    value text = IS(path, "-") || IS(path, ".")
                     ? j->around.io.input
                     : pg_read_file(j, path, PG_EFFECT_READ | PG_EFFECT_SEND, PATH_TREE);
    pg_take_message(j, run, text);
    run->sends_secret |= !IS(path, "-") && !IS(path, ".") && pg_packs_secret(j, run, path);
}

void pg_take_data(judge *j, invocation *run, value data) {
    pg_take_message(j, run, data);
    uint32_t at = 0;
    while (is_name_byte(byte_at(data, at)) || (at < data.length && strchr("-[].", data.text[at])))
        at++;
    while (byte_at(data, at) == '=' || byte_at(data, at) == ':')
        at++;
    if (byte_at(data, at) == '@' || (at && byte_at(data, at) == '<'))
        pg_send_file(j, run, slice(data, at + 1, find_byte(data, at, ';')));
}

void pg_judge_sending(judge *j, const invocation *run) {
    bool sends = run->sends_secret;
    for (uint32_t i = 0; run->has_url && i < run->count; i++)
        sends |= (run->arguments[i].value.flags & TAINT_ENVIRONMENT) != 0;
    if (sends && (run->has_remote_url || !run->has_url))
        pg_raise(j, FINDING_SECRET_SENT);
}
