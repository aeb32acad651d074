/* See records.h. */
#include "manage/hosts/records.h"
#include "base/files.h"
#include "manage/hosts/tally.h"
#include "manage/hosts/writable.h"
#include "store/audit_log.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Within a record these quotes would be escaped, so it can only be the start of one. */
#define RECORD_START "{\"version\":"

typedef struct {
    log_period *period;
    record_visitor *visit;
    void *context;
    const char *first_time;
    size_t damaged, later_version;
    size_t
        unplaced; /* damaged lines since the last record, which may or may not be in the period */
} log_reader;

const char *log_time(time_t moment) {
    char text[sizeof "2000-01-01T00:00:00Z"];
    struct tm fields;
    return gmtime_r(&moment, &fields) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields)
               ? format("%s", text)
               : "9999-12-31T23:59:59Z";
}

static const char *log_path(const char *log, unsigned age) {
    char path[PG_MAX_PATH];
    if (!pg_audit_path(log, age, path))
        refuse("neither XDG_STATE_HOME nor HOME is set to an absolute path");
    return format("%s", path);
}

/* Returns whether it is a record. */
static bool read_record(log_reader *reader, const char *text, size_t length) {
    json_t *record = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
    json_int_t version = json_integer_value(json_object_get(record, "version"));
    const char *time = text_member(record, "time");
    if (version > PG_AUDIT_VERSION) {
        reader->later_version++;
    } else if (version == PG_AUDIT_VERSION) {
        reader->first_time = reader->first_time ? reader->first_time : format("%s", time);
        reader->damaged += is_in_period(reader->period, time) ? reader->unplaced : 0;
        reader->unplaced = 0;
        reader->visit(reader->context, record);
    }
    json_decref(record);
    return version >= PG_AUDIT_VERSION;
}

static size_t next_record_start(const char *line, size_t length) {
    size_t width = strlen(RECORD_START);
    for (size_t at = 1; at + width <= length; at++)
        if (memcmp(line + at, RECORD_START, width) == 0)
            return at;
    return length;
}

/* A record may follow a torn one on its line. */
static void read_line(log_reader *reader, const char *line, size_t length) {
    if (strspn(line, " \t\r") >= length || read_record(reader, line, length))
        return;
    for (size_t at = 0, part = 0; at < length; at += part) {
        part = next_record_start(line + at, length - at);
        if (!read_record(reader, line + at, part))
            reader->unplaced++;
    }
}

static void read_lines(log_reader *reader, buffer text) {
    for (size_t at = 0, length = 0; at < text.length; at += length + 1) {
        const char *line = text.bytes + at;
        const char *newline = memchr(line, '\n', text.length - at);
        length = newline ? (size_t)(newline - line) : text.length - at;
        read_line(reader, line, length);
    }
}

typedef struct {
    const char *path;
    int descriptor;
    ino_t inode;
} log_file;

static void fail_to_read(log_period *period, const char *path) {
    period->failed = !cannot("read", path);
    GAP(period, "unreadable", "%s cannot be read.", path);
}

/* The newest first: a file that is rotated meanwhile is then met twice, and never missed. */
static size_t open_files(log_period *period, const char *log, log_file *files) {
    size_t count = 0;
    for (unsigned age = 0; age <= PG_AUDIT_OLDEST; age++) {
        const char *path = log_path(log, age);
        int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        struct stat status;
        if (descriptor < 0 && errno != ENOENT && errno != ENOTDIR)
            fail_to_read(period, path);
        else if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                 (!count || files[count - 1].inode != status.st_ino))
            files[count++] = (log_file){path, descriptor, status.st_ino};
        else if (descriptor >= 0)
            close(descriptor);
    }
    return count;
}

void read_records(log_period *period, const char *log, record_visitor *visit, void *context) {
    log_reader reader = {.period = period, .visit = visit, .context = context};
    log_file files[PG_AUDIT_OLDEST + 1];
    for (size_t i = open_files(period, log, files); i-- > 0;) {
        buffer text = {0};
        if (!read_to_end(files[i].descriptor, &text))
            fail_to_read(period, files[i].path);
        read_lines(&reader, text);
        release(text.bytes);
        close(files[i].descriptor);
    }
    const char *path = log_path(log, 0);
    if (reader.damaged + reader.unplaced)
        GAP(period, "damaged", "Passed over %s in %s.",
            counted(reader.damaged + reader.unplaced, "damaged line"), path);
    if (reader.later_version)
        GAP(period, "later-version", "Passed over %s from a later version in %s.",
            counted(reader.later_version, "record"), path);
    if (entry_exists(log_path(log, PG_AUDIT_OLDEST)) && reader.first_time &&
        is_in_period(period, reader.first_time))
        GAP(period, "rotated", "%s is at its largest, and reaches back only to %s.", path,
            reader.first_time);
}

void find_losses(log_period *period) {
    const char *folder = parent_folder(log_path(PG_AUDIT_CALLS, 0));
    EACH (name, folder_names(folder).items) {
        struct stat status;
        if (starts_with(name, PG_AUDIT_LOSS) && stat(join_path(folder, name), &status) == 0 &&
            is_in_period(period, log_time(status.st_mtime)))
            GAP(period, "lost",
                "A record could not be written at %s, nor perhaps others earlier in that hour.",
                log_time(status.st_mtime));
    }
    EACH (log, WORDS(PG_AUDIT_CALLS, PG_AUDIT_RUNS)) {
        const char *cause = why_log_is_unwritable(log_path(log, 0));
        if (cause) {
            GAP(period, "unwritable", "%s cannot be written: %s.", log_path(log, 0), cause);
            return;
        }
    }
}
