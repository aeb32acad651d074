/* The shell's own commands. `words` begins with the builtin's name. */
#ifndef PG_BUILTINS_H
#define PG_BUILTINS_H

#include "judge/shell/walk.h"

typedef struct {
    const value *words;
    uint32_t count;
    uint64_t letters; /* of the options given */
} builtin_arguments;

/* Drops the name and the options. A letter in `valued` takes a value; that of `wanted` is stored.
 */
builtin_arguments pg_builtin_options(const value *words, uint32_t count, const char *valued,
                                     char wanted, value *found);

#define LETTER_BIT(letter) ((uint64_t)1 << ((unsigned char)(letter)&63))

static inline bool has_letter(builtin_arguments a, char letter) {
    return (a.letters & LETTER_BIT(letter)) != 0;
}

outcome pg_run_builtin(judge *j, pg_builtin builtin, const value *words, uint32_t count);

/* builtins_folder.c */
outcome pg_builtin_cd(judge *j, const value *words, uint32_t count);
outcome pg_builtin_pushd(judge *j, const value *words, uint32_t count);
outcome pg_builtin_popd(judge *j, uint32_t count);
outcome pg_builtin_pwd(judge *j, uint32_t count);
void pg_enter_folder(judge *j, value path);

/* builtins_print.c */
outcome pg_builtin_echo(judge *j, const value *words, uint32_t count);
outcome pg_builtin_printf(judge *j, const value *words, uint32_t count);

/* builtins_variables.c */
outcome pg_builtin_declare(judge *j, pg_builtin builtin, const value *words, uint32_t count);
outcome pg_builtin_unset(judge *j, const value *words, uint32_t count);
outcome pg_builtin_read(judge *j, const value *words, uint32_t count);
outcome pg_builtin_mapfile(judge *j, const value *words, uint32_t count);
outcome pg_builtin_set(judge *j, const value *words, uint32_t count);
outcome pg_builtin_shopt(judge *j, const value *words, uint32_t count);
outcome pg_builtin_shift(judge *j, const value *words, uint32_t count);

/* Sets the variable that a builtin's argument names, which may have a subscript. */
void pg_set_named(judge *j, value name, value item);

#endif
