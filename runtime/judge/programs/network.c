/* URLs, the hosts that they name, and what is sent to them. */
#include "judge/disk/paths.h"
#include "judge/programs/program.h"

enum { SECRETS = TAINT_SECRET | TAINT_ENVIRONMENT };

bool pg_judge_name(judge *j, uint32_t list, value name) {
    const pg_name_mark *rows = &j->policy->name_marks[list];
    uint32_t count = 0, total = 0;
    while (rows[total].glob)
        total++;
    spend(j, total / 8);
    pg_mark *marks = take(j, total * sizeof *marks);
    for (uint32_t i = 0; i < total; i++)
        if (pg_fits(j->policy, rows[i].glob, name) && !merge_mark(marks, count, rows[i].mark))
            marks[count++] = rows[i].mark;
    return pg_settle_marks(j, marks, count, name.text);
}

typedef struct {
    value host, path;
} url_parts;

/* Where the authority that begins at `start` ends. Moves `start` past the last @ in it. */
static uint32_t scan_authority(value url, uint32_t *start) {
    for (uint32_t at = *start; at < url.length; at += BLOCK) {
        block bytes = load_block(url.text + at);
        unsigned ends = marked((bytes == '/') | (bytes == '?') | (bytes == '#') | (bytes == '\\'));
        uint32_t left = url.length - at, length = first_mark(ends | 1u << smaller(left, BLOCK));
        unsigned ats = marked(bytes == '@') & ((1u << length) - 1);
        if (ats)
            *start = at + 32 - (uint32_t)__builtin_clz(ats);
        if (length < BLOCK)
            return at + length;
    }
    return url.length;
}

/* The length of `scheme://`, or 0. */
static uint32_t scan_scheme(value url) {
    for (uint32_t at = 0; at < url.length; at += BLOCK) {
        block bytes = load_block(url.text + at);
        unsigned ends = marked((bytes == ':') | (bytes == '/'));
        if (ends) {
            uint32_t end = at + first_mark(ends) + 3;
            return end <= url.length && memcmp(url.text + end - 3, "://", 3) == 0 ? end : 0;
        }
    }
    return 0;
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

static bool is_loopback(judge *j, value host) {
    if (to_lower(last_byte(host)) == 't') {
        value name = pg_lower(j, host);
        return IS(name, "localhost") ||
               (name.length >= 10 && IS(after(name, name.length - 10), ".localhost"));
    }
    bool numeric = STARTS(host, "127.");
    for (uint32_t i = 4; numeric && i < host.length; i++)
        numeric = is_digit(host.text[i]) || host.text[i] == '.';
    return numeric || IS(host, "::1") || IS(host, "0.0.0.0");
}

static bool is_file_url(value url) {
    return url.length > 5 &&
           first_mark(~marked(lowered(load_block(url.text)) == load_block(PADDED("file:")))) >= 5;
}

/* Returns whether its host is another machine. */
static bool judge_url(judge *j, value url, const url_parts *parts) {
    if (is_file_url(url)) {
        value path = STARTS(after(url, 5), "//") ? parts->path : after(url, 5);
        pg_judge_path(j, path, PG_EFFECT_READ, PATH_FOLLOW);
        return false;
    }
    value host = parts->host;
    if (host.length == 0 || host.text[0] == '.')
        return false;
    if (j->policy->hosts)
        pg_judge_name(j, j->policy->hosts, host.flags & VALUE_UNKNOWN ? UNKNOWN_VALUE : host);
    bool remote = !is_loopback(j, host);
    if (remote)
        pg_raise(j, FINDING_REMOTE_HOST);
    return remote;
}

void pg_judge_url(judge *j, value url) {
    url_parts parts = split_url(url);
    judge_url(j, url, &parts);
}

void pg_take_url(judge *j, invocation *call, value url, bool saved) {
    url_parts parts = split_url(url);
    call->has_url = true;
    call->has_remote_url |= judge_url(j, url, &parts);
    /* A token before the @ is how a URL logs in. */
    call->sends_secret |=
        (url.flags & SECRETS) && ((parts.host.flags | parts.path.flags) & VALUE_UNKNOWN);
    if (!saved)
        return;
    value name = slice(parts.path, 0, find_byte(parts.path, 0, '?'));
    name = last_byte(name) == '/' || name.length == 0 ? UNKNOWN_NAME : pg_basename(name);
    name = pg_replace(j, name, UNKNOWN_VALUE, UNKNOWN_NAME);
    name.flags &= VALUE_UNKNOWN;
    pg_apply_role(j, call, ROLE_WRITE, pg_path_below(j, LITERAL("."), name));
}

void pg_send_file(judge *j, invocation *call, value path) {
    value text = IS(path, "-") || IS(path, ".")
                     ? j->io.input
                     : pg_read_file(j, path, PG_EFFECT_READ | PG_EFFECT_SEND, PATH_TREE);
    call->sends_secret |= (text.flags & SECRETS) != 0;
}

void pg_take_data(judge *j, invocation *call, value data) {
    call->sends_secret |= (data.flags & SECRETS) != 0;
    uint32_t at = 0;
    while (is_name_byte(byte_at(data, at)) || (at < data.length && strchr("-[].", data.text[at])))
        at++;
    at += byte_at(data, at) == '=';
    if (byte_at(data, at) == '@' || (at && byte_at(data, at) == '<'))
        pg_send_file(j, call, slice(data, at + 1, find_byte(data, at, ';')));
}

void pg_settle_sending(judge *j, const invocation *call) {
    bool sends = call->sends_secret;
    for (uint32_t i = 0; call->has_url && i < call->count; i++)
        sends |= (call->arguments[i].value.flags & TAINT_ENVIRONMENT) != 0;
    if (sends && (call->has_remote_url || !call->has_url))
        pg_raise(j, FINDING_SECRET_SENT);
}
