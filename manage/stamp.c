/* Makes a program by writing a policy's image into the slot of a copy of a blank. */
#include "base/child.h"
#include "base/files.h"
#include "image_format.h"
#include "manage/generate.h"
#include "tables/image.h"
#include <string.h>
#include <sys/stat.h>

/* Returns the slot's contents, or NULL if the program has no whole slot. */
static char *find_slot(const buffer *program) {
    for (size_t at = 0; at + sizeof(pg_slot) <= program->length; at++)
        if (memcmp(program->bytes + at, PG_SLOT_MARK, sizeof PG_SLOT_MARK) == 0)
            return program->bytes + at + offsetof(pg_slot, contents);
    return NULL;
}

static bool fill_slot(const char *blank, buffer *program, const buffer *contents) {
    char *slot = find_slot(program);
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
    buffer program = {0};
    bool made = read_file(blank, &program) && fill_slot(blank, &program, contents) &&
                write_file(path, program.bytes, program.length, program_mode()) && sign(path);
    release(program.bytes);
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
