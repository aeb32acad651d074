/* See text.h. */
#define _GNU_SOURCE
#include "core/text.h"

size_t text_search(pg_text text, pg_text part) {
    const char *at = text.length ? memmem(text.bytes, text.length, part.bytes, part.length) : NULL;
    return at ? (size_t)(at - text.bytes) : text.length;
}
