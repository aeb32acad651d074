/* The lists of words.h. */
#include "compiler/words.h"
#include "tables/vocabulary.h"
#include <string.h>

#define SPELLING(constant, spelling) spelling,
#define LANGUAGE_SPELLING(constant, spelling, traits) spelling,
const char *const role_words[] = {PG_ROLES(SPELLING) NULL};
const char *const output_words[] = {PG_OUTPUTS(SPELLING) NULL};
const char *const language_words[] = {PG_LANGUAGES(LANGUAGE_SPELLING) NULL};
const char *const finding_words[] = {PG_FINDINGS(SPELLING) NULL};
const char *const style_words[] = {PG_STYLES(SPELLING) NULL};
const char *const repository_words[] = {PG_REPOSITORY_ACTIONS(SPELLING) NULL};
const char *const builtin_words[] = {PG_BUILTINS(SPELLING) NULL};
const char *const decision_words[] = {"deny", "ask", "allow", NULL};
const char *const audit_words[] = {"refusals", "all", "off", NULL};
const char *const effect_words[] = {"read", "write", "delete", "exec", "send", NULL};
const char *const rule_list_words[] = {"rules", "paths", "hosts", "tools", NULL};

strings split_words(const char *text) {
    static const char spaces[] = " \t\r\n";
    strings words = {0};
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        size_t length = strcspn(text, spaces);
        PUSH(words, copy_text(text, length));
        text += length;
    }
    return words;
}
