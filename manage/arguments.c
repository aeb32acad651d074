/* The command line that two of policyc's subcommands share. */
#include "base/complaints.h"
#include "manage/subcommands.h"

bool read_source_and_output(char **words, const char **source, const char **folder) {
    strings operands = {0};
    *folder = NULL;
    if (!read_arguments(words, (option[]){{"-o", .value = folder}, {0}}, 1, 1, &operands))
        return false;
    *source = operands.items[0];
    return *folder || complain("-o DIR is missing");
}
