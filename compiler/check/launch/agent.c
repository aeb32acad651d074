/* An agent file says how one pinned program is started. It grants nothing. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

#define PLACEHOLDERS                                                                               \
    WORDS("$HOME", "$SESSIONS", "$FILES", "$GUARD", "$INSTRUCTIONS", "$EXTENSIONS", "$PROVIDER",   \
          "$MODEL", "$RETRIES")

static void check_placeholders(const node *texts) {
    FOR_EACH (text, texts) {
        if (!expect(text, NODE_STRING))
            continue;
        for (const char *at = text->text; (at = strchr(at, '$')); at++) {
            const char *word = copy_text(at, 1 + strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"));
            if (!is_among(word, PLACEHOLDERS) && !ends_with(word, "_BASE_URL"))
                error_at(text, "unknown placeholder %s%s", word, did_you_mean(word, PLACEHOLDERS));
        }
    }
}

static void check_made_files(const node *root, const char *key) {
    const node *files = optional_member(root, key, NODE_OBJECT);
    check_placeholders(files);
    FOR_EACH (file, files) {
        const char *path = file->key->text;
        if (!(starts_with(path, "$HOME/") || starts_with(path, "$FILES/")) || strstr(path, "..") ||
            strchr(path + 1, '$'))
            error_at(file->key, "this must be a path below $HOME or $FILES");
    }
}

static void check_arguments(const node *root) {
    const node *groups = required_member(root, "arguments", NODE_ARRAY);
    FOR_EACH (item, groups) {
        const node *group = expect(item, NODE_OBJECT);
        check_keys(group, WORDS("when", "words"));
        expect_choice(member(group, "when"), "condition",
                      WORDS("shell", "no-shell", "model", "continue", "json", "text", "terminal"));
        check_placeholders(required_member(group, "words", NODE_ARRAY));
    }
}

static void check_transcript(const node *root) {
    const node *transcript =
        section(root, "transcript", true, WORDS("calls", "usage", "reply", "input", "output"));
    required_member(transcript, "usage", NODE_STRING);
    optional_member(transcript, "reply", NODE_STRING);
    EACH (key, WORDS("calls", "input", "output"))
        string_list(transcript, key, true);
}

void check_agent(const node *root, const char *name) {
    (void)name;
    if (!check_version(root))
        return;
    check_keys(root,
               WORDS("version", "title", "node", "terminal", "providers", "broker", "sessions",
                     "extensions", "variables", "files", "links", "arguments", "transcript"));
    required_member(root, "title", NODE_STRING);
    optional_member(root, "node", NODE_BOOLEAN);
    optional_member(root, "terminal", NODE_BOOLEAN);
    optional_member(root, "broker", NODE_STRING);
    const node *providers = string_list(root, "providers", false);
    if (providers && !providers->count)
        error_at(providers, "list a provider, or leave this out to allow them all");
    const node *sessions = required_member(root, "sessions", NODE_STRING);
    if (sessions && !spelled_with(sessions->text, LOWER_CASE_AND_DIGITS "_-"))
        error_at(sessions, "name this folder with lower-case letters, digits, _ and -");
    const node *extensions = section(root, "extensions", false, WORDS("folder", "provider_call"));
    check_path(required_member(extensions, "folder", NODE_STRING), WORDS("~"), false);
    required_member(extensions, "provider_call", NODE_STRING);
    check_placeholders(optional_member(root, "variables", NODE_OBJECT));
    check_made_files(root, "files");
    check_made_files(root, "links");
    check_arguments(root);
    check_transcript(root);
}
