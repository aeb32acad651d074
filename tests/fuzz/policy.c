/* Any bytes as a policy file, a pack or a program table, which the first byte chooses: read,
 * checked, and, if nothing is wrong, lowered and written as C. */
#include "compiler/emit/emit.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char bare[] = "{\"version\": 1}";
    if (!size)
        return 0;
    diagnostics *found = allocate(1, sizeof *found);
    policy_file file = {
        "input", "input.json",
        parse_source("input.json", copy_text((const char *)data + 1, size - 1), size - 1, found),
        false, OWN_DEPTH};
    policy_sources sources = {.folder = ".", .main = file};
    if (data[0] % 3) {
        sources.main =
            (policy_file){"", POLICY_FILE, parse_source(POLICY_FILE, bare, sizeof bare - 1, found),
                          false, OWN_DEPTH};
        policy_files *files = data[0] % 3 == 1 ? &sources.packs : &sources.programs;
        PUSH(*files, file);
    }
    const policy *model = check_policy(&sources);
    const image *tables = print_diagnostics(found) ? lower_policy(model) : NULL;
    if (tables)
        REQUIRE(emit_tables(tables).length && emit_image(tables).length);
    release_all();
    return 0;
}
