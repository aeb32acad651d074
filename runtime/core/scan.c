/* See scan.h. */
#include "core/scan.h"

enum {
    MIN_CUT_OFF = 20,
    MAX_KEY_LABEL = 48,
    MIN_KEY_LINE = 40,
    MIN_KEY_BODY = 8,
    MAX_KEY_GAP = 200 /* between a key's lines: a header, indentation, or grep's file name */
};

#define DASHES "-----"
#define KEY_OPENING DASHES "BEGIN "

static uint32_t hash_at(const char *bytes) {
    uint32_t first;
    memcpy(&first, bytes, sizeof first);
    return first * 0x9e3779b1U >> (32 - SCAN_FILTER_BITS);
}

void pg_scanner_add(scanner *s, sought *entry) {
    assert(entry->text.length >= MIN_SOUGHT);
    uint32_t hash = hash_at(entry->text.bytes);
    s->filter[hash / 64] |= (uint64_t)1 << hash % 64;
    entry->next = s->buckets[hash % (1u << SCAN_BUCKET_BITS)];
    s->buckets[hash % (1u << SCAN_BUCKET_BITS)] = entry;
}

void pg_scanner_open(scanner *s, void *key_owner) {
    *s = (scanner){.key_block = {.text = TEXT(KEY_OPENING), .owner = key_owner}};
    pg_scanner_add(s, &s->key_block);
}

static bool is_base64(char c) {
    return is_letter(c) || is_digit(c) || c == '+' || c == '/' || c == '=';
}

/* The offset past the dashes that close a -----BEGIN or -----END at `at`; 0 unless it is a private
 * key's. */
static size_t label_end(pg_text text, size_t at) {
    at += strlen(DASHES);
    pg_text label = text_from(text, at);
    label.length = label.length < MAX_KEY_LABEL ? label.length : MAX_KEY_LABEL;
    size_t dashes = text_search(label, text_of(DASHES));
    return dashes < label.length && text_search(label, text_of("PRIVATE KEY")) < dashes
               ? at + dashes + strlen(DASHES)
               : 0;
}

/* 0 where no key follows the label, as in code that reads keys. A block may be cut off. */
static size_t key_block_length(pg_text text) {
    size_t body = text_begins(text, KEY_OPENING) ? label_end(text, 0) : 0;
    if (!body)
        return 0;
    size_t end = 0, run = 0, letters = 0, at = body;
    bool only_base64 = true;
    for (; at < text.length && at - (end ? end : body) < MAX_KEY_GAP; at++) {
        char c = text.bytes[at];
        if (c == '-' && text_begins(text_from(text, at), DASHES))
            break;
        run = is_base64(c) ? run + 1 : 0;
        letters += run != 0;
        only_base64 &= run || c == '\n' || c == '\r';
        end = run >= MIN_KEY_LINE || (only_base64 && run && letters >= MIN_KEY_BODY) ? at + 1 : end;
    }
    size_t closed = text_begins(text_from(text, at), DASHES "END ") ? label_end(text, at) : 0;
    return end && closed ? closed : end;
}

static size_t secret_length(pg_text text, pg_text secret) {
    size_t same = 0;
    while (same < secret.length && same < text.length && text.bytes[same] == secret.bytes[same])
        same++;
    char next = text_at(text, same);
    bool is_cut_off =
        same >= MIN_CUT_OFF && 2 * same >= secret.length && !is_letter(next) && !is_digit(next);
    return same == secret.length || is_cut_off ? same : 0;
}

bool pg_scan(const scanner *s, pg_text text, size_t from, sighting *found) {
    for (size_t at = from; at + MIN_SOUGHT <= text.length; at++) {
        uint32_t hash = hash_at(text.bytes + at);
        if (!(s->filter[hash / 64] >> hash % 64 & 1))
            continue;
        pg_text rest = text_from(text, at);
        *found = (sighting){at, at, NULL};
        for (const sought *e = s->buckets[hash % (1u << SCAN_BUCKET_BITS)]; e; e = e->next) {
            size_t length =
                e == &s->key_block ? key_block_length(rest) : secret_length(rest, e->text);
            if (at + length > found->end)
                *found = (sighting){at, at + length, e->owner};
        }
        if (found->end > at)
            return true;
    }
    return false;
}
