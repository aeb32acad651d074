/* Makes a program by writing a policy's image into the slot of a copy of a blank. */
#include "base/child.h"
#include "base/files.h"
#include "core/text.h"
#include "image_format.h"
#include "manage/generate.h"
#include "tables/image.h"
#include <string.h>
#include <sys/stat.h>

/* Returns the slot's contents, or NULL if the program has no whole slot. */
static char *find_slot(char *program, size_t length) {
    size_t at =
        text_search((pg_text){program, length}, (pg_text){PG_SLOT_MARK, sizeof PG_SLOT_MARK});
    return length - at >= sizeof(pg_slot) ? program + at + offsetof(pg_slot, contents) : NULL;
}

static bool fill_slot(const char *blank, char *slot, const buffer *contents) {
    if (!slot ||
        memcmp(slot + offsetof(pg_image, format), PG_IMAGE_FORMAT, sizeof PG_IMAGE_FORMAT) != 0)
        return complain("%s is damaged or belongs to another version of policyc; install "
                        "policy-guard again",
                        blank);
    memcpy(slot, contents->bytes, contents->length);
    return true;
}

static mode_t program_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0755 & ~mask;
}

/* macOS runs no program whose bytes differ from those that were signed. */
static bool sign(const char *path) {
#ifdef __APPLE__
    buffer said = {0}; /* on success, only that it replaced the blank's signature */
    child job = {.argv = WORDS("/usr/bin/codesign", "--force", "--sign", "-", path),
                 .errors = &said};
    return run_child(&job) == 0 || complain("cannot sign %s: %s", path, said.bytes);
#else
    (void)path;
    return true;
#endif
}

/* In one write: Linux then caches the file in large blocks, which it maps faster into a process. */
static bool stamp(const char *blank_name, const buffer *contents, const char *path) {
    if (contents->length > PG_SLOT_SIZE)
        return complain("the policy is too large: its tables take %zu bytes, and %s has room for "
                        "%d. Remove rules, or shorten their texts",
                        contents->length, base_name(path), PG_SLOT_SIZE);
    const char *blank = join_path(installed_path("lib/policy-guard"), blank_name);
    size_t length = 0;
    char *program = read_regular_file(blank, &length);
    if (!program)
        return cannot("read", blank);
    bool made = fill_slot(blank, find_slot(program, length), contents) &&
                write_file(path, program, length, program_mode()) && sign(path);
    release(program);
    return made;
}

bool stamp_guard(const generated *from) {
    buffer contents = emit_image(from->tables);
    return stamp("blank-guard", &contents, join_path(from->work, "policy-guard"));
}

/* The launcher's git gate reads the policy's table for git. */
bool stamp_launcher(const generated *from) {
    buffer contents = emit_image(from->tables);
    append_launch_files(&contents, &from->launch);
    return stamp("blank-launcher", &contents, join_path(from->work, "policy-launch"));
}
