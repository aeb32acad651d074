/* Most programs spell "write this file" and "change these in place" alike. That is too little to
 * refuse a call on, but enough to keep a copy. */
#include "judge/disk/tree.h"
#include "judge/programs/program.h"

/* A copy that cannot be made refuses the call, which a guess must not do. */
enum { MAX_LIKELY_BYTES = 64 << 20, MAX_LIKELY_FILES = 1000 };

typedef struct {
    uint64_t bytes, files;
} extent;

static bool measure(judge *j, const tree_file *file, tree_walk *walk) {
    extent *sum = walk->context;
    if (file->kind == PG_FILE_REGULAR)
        sum->bytes += pg_inspect(j, file->path).size;
    walk->stopped = sum->bytes > MAX_LIKELY_BYTES || ++sum->files > MAX_LIKELY_FILES;
    return true;
}

void pg_save_if_small(judge *j, value word) {
    if (word.length == 0 || word.length > PG_MAX_PATH || !pg_can_look(j))
        return;
    value path = pg_resolve(j, word, true).path;
    uint32_t root = pg_root_of(j, path).length;
    if (root == 0 || root == path.length)
        return;
    extent sum = {0};
    tree_walk walk = {.visit = measure, .context = &sum};
    pg_walk_tree(j, LITERAL("/"), path, &walk);
    if (sum.files && !walk.incomplete)
        pg_save_files(j, path, true);
}

static bool names_output(value option) {
    return (STARTS(option, "-o") || STARTS(option, "--out") || STARTS(option, "--dest")) &&
           IS_AMONG(option,
                    "-o -out -output --out --output --outfile --outFile --out-file "
                    "--output-file --outputFile --output_file --output-path --output_path "
                    "--outdir --outDir --out-dir --out_dir --output-dir --outputDir "
                    "--output_dir --output-directory --output-folder --dest --destination ");
}

static bool means_in_place(value option) {
    return IS_AMONG(option, "--in-place -in-place --inplace -inplace --in_place --overwrite "
                            "-overwrite -overwrite_original --write-changes ");
}

void pg_save_likely_outputs(judge *j, const value *words, uint32_t count) {
    bool in_place = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!STARTS(words[i], "-"))
            continue;
        value attached = words[i], option = pg_next_field(&attached, '=');
        in_place |= means_in_place(option);
        if (names_output(option))
            pg_save_if_small(j, attached.length || i + 1 == count ? attached : words[i + 1]);
    }
    for (uint32_t i = 0; in_place && i < count; i++)
        if (!STARTS(words[i], "-"))
            pg_save_if_small(j, words[i]);
}

void pg_save_namesakes(judge *j, value word) {
    value name = pg_basename(word);
    uint32_t stem = name.length;
    while (stem && name.text[stem - 1] != '.')
        stem--;
    if (stem > 1)
        pg_save_if_small(j, slice(word, 0, word.length - (name.length - stem) - 1));
    pg_save_if_small(j, pg_concat(j, word, with_flags(LITERAL(".*"), VALUE_PATTERN)));
}
