/* See complaints.h. */
#include "base/complaints.h"
#include "core/escape.h"
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    int refusal_status;
} program = {"error", EXIT_FAILURE};

void name_program(const char *name, int refusal_status) {
    assert(refusal_status != EXIT_SUCCESS);
    program.name = name;
    program.refusal_status = refusal_status;
}

PRINTF_LIKE(1, 0) static void print_line(const char *pattern, va_list arguments) {
    buffer message = {0};
    append_format_list(&message, pattern, arguments);
    fprintf(stderr, "%s: %s\n", program.name, printable(message.bytes));
}

void say(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print_line(pattern, arguments);
    va_end(arguments);
}

bool complain(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print_line(pattern, arguments);
    va_end(arguments);
    return false;
}

void refuse(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print_line(pattern, arguments);
    va_end(arguments);
    exit(program.refusal_status);
}

bool cannot(const char *action, const char *subject) {
    return complain("cannot %s %s: %s", action, subject, strerror(errno));
}

void require(bool succeeded) {
    if (!succeeded)
        exit(program.refusal_status);
}

void out_of_memory(void) {
    fprintf(stderr, "%s: out of memory\n", program.name);
    exit(program.refusal_status);
}

char *printable_bytes(const char *bytes, size_t length) {
    pg_text rest = {bytes, length};
    size_t size = PG_ESCAPED_SIZE(length);
    char *safe = allocate(size + 1, 1);
    pg_escape_terminal(&rest, safe, size);
    assert(rest.length == 0);
    return safe;
}

char *printable(const char *text) {
    return printable_bytes(text, strlen(text));
}
