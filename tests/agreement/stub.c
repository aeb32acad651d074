/* Stands in for every program in a generated script: logs its folder and arguments to descriptor 9
 * as terminated strings after their count, prints a line, and fails if it is called `nope`. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LOG = 9, CAPACITY = 1 << 16 };

int main(int argc, char **argv) {
    static char record[CAPACITY];
    char *end = record + snprintf(record, sizeof record, "%d", argc) + 1;
    if (!getcwd(end, CAPACITY / 2))
        return 2;
    end += strlen(end) + 1;
    for (int i = 0; i < argc; i++) {
        if (strlen(argv[i]) >= (size_t)(record + CAPACITY - end))
            return 2;
        end = stpcpy(end, argv[i]) + 1;
    }
    /* One write, so that the stages of a pipeline do not interleave. */
    if (write(LOG, record, (size_t)(end - record)) < 0 || write(STDOUT_FILENO, "o p\n", 4) < 0)
        return 2;
    return !strcmp(argv[0], "nope");
}
