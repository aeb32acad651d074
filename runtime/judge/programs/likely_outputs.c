/* Most programs spell "write this file" alike. That is too little to refuse a call on, but enough
 * to keep a copy. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"

/* A copy that cannot be made refuses the call, which a guess must not do. */
enum { MAX_LIKELY_OUTPUT = 64 << 20 };

static void save_small_file(judge *j, value word) {
    if (word.length == 0 || word.length > PG_MAX_PATH || !pg_can_look(j))
        return;
    value path = pg_resolve(j, word, true).path;
    if (is_vague_path(path) || !pg_root_of(j, path).length)
        return;
    pg_file file = pg_inspect(j, path);
    if (file.kind == PG_FILE_REGULAR && file.size <= MAX_LIKELY_OUTPUT)
        pg_save_files(j, path, true);
}

void pg_save_likely_outputs(judge *j, const value *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!STARTS(words[i], "-o") && !STARTS(words[i], "--out"))
            continue;
        value attached = words[i], option = pg_next_field(&attached, '=');
        if (IS_AMONG(option,
                     "-o -out -output --out --output --outfile --outFile --out-file "
                     "--output-file --outputFile --output_file --output-path --output_path "))
            save_small_file(j, attached.length || i + 1 == count ? attached : words[i + 1]);
    }
}
