/* Enough of TOML to look up a setting in a file that its host has accepted. It checks nothing. */
#ifndef POLICYC_TOML_H
#define POLICYC_TOML_H

/* The last value of a key, however the file spells it: as a dotted key, under a table's header or
 * in an inline table. `key` is its parts joined by dots, without quotes. A string comes unescaped,
 * and any other value as written. NULL if it is absent. */
const char *toml_value(const char *text, const char *key);

/* The last that matches a glob, among the values that a key has in an array of tables. */
const char *toml_value_like(const char *text, const char *key, const char *glob);

#endif
