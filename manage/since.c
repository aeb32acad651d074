/* See since.h. */
#include "manage/since.h"
#include "base/complaints.h"
#include "base/strings.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 9 };

bool read_span(const char *text, time_t *span) {
    static const char units[] = "smhdw";
    static const time_t seconds[] = {1, 60, 3600, 86400, 604800};
    size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
    if (!digits || digits > MAX_DIGITS || !unit || text[digits + 1])
        return false;
    *span = strtol(text, NULL, 10) * seconds[unit - units];
    return true;
}

static bool read_duration(const char *text, time_t *moment) {
    time_t ago = 0;
    if (!read_span(text, &ago))
        return false;
    *moment = ago < time(NULL) ? time(NULL) - ago : 0;
    return true;
}

/* In local time, unless it ends with Z. */
static bool read_date(const char *text, time_t *moment) {
    for (const char *const *form = WORDS("%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                         "%Y-%m-%d %H:%M", "%Y-%m-%d");
         *form; form++) {
        struct tm fields = {.tm_isdst = -1};
        const char *rest = strptime(text, *form, &fields);
        if (rest && (!*rest || strcmp(rest, "Z") == 0)) {
            *moment = *rest ? timegm(&fields) : mktime(&fields);
            return true;
        }
    }
    return false;
}

bool read_since(const char *text, time_t *moment) {
    *moment = 0;
    return equal(text, "all") || read_duration(text, moment) || read_date(text, moment) ||
           complain("--since takes a span such as 90m, 12h or 7d, a time such as 2026-01-31 or "
                    "2026-01-31T22:00, or all; not \"%s\"",
                    text);
}
