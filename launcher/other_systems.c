/* All of policy-launch on a system other than Linux, so that `policyc build` works there too. */
#include "policyguard.h"
#include <stdio.h>
#include <string.h>

#ifndef __linux__
int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("policy-launch " PG_VERSION) < 0;
    fputs("policy-launch: the sandbox needs Linux; here, use policy-guard through `policyc "
          "install`\n",
          stderr);
    return argc == 2 && strcmp(argv[1], "--help") == 0 ? 0 : 2;
}
#endif
