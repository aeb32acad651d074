/* See invocation.h. */
#include "launcher/invocation.h"
#include "base/files.h"
#include "launcher/store.h"
#include "store/launched.h"
#include <string.h>
#include <unistd.h>

/* Agents wait about a minute between tries. With --max-time, the clock ends the run. */
#define RETRIES_FOR_AN_HOUR "60"
#define RETRIES_WITHOUT_END "1000000"

const char *sessions_folder(const plan *launch) {
    return join_path(launch->state, text_field(launch->agent->file, "sessions"));
}

/* What replaces a placeholder is not read again. */
static const char *fill(const char *text, const plan *launch, const request *asked) {
    const char *const meanings[][2] = {
        {"$HOME", launch->run_state},
        {"$SESSIONS", sessions_folder(launch)},
        {"$FILES", in_run(launch, "bin")},
        {"$GUARD", in_run(launch, LAUNCHED_GUARD)},
        {"$INSTRUCTIONS", in_run(launch, "bin/instructions.md")},
        {"$EXTENSIONS", join_path(launch->store, "extensions")},
        {"$PROVIDER", launch->provider},
        {"$MODEL", asked->model ? asked->model : ""},
        {"$RETRIES", asked->seconds ? RETRIES_WITHOUT_END : RETRIES_FOR_AN_HOUR}};
    buffer filled = {0};
    append_text(&filled, "");
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(meanings) && !starts_with(text, meanings[i][0]))
            i++;
        if (i == COUNT_OF(meanings)) {
            append_bytes(&filled, text++, 1);
            continue;
        }
        append_text(&filled, meanings[i][1]);
        text += strlen(meanings[i][0]);
    }
    return filled.bytes;
}

void add_agent_variables(const plan *launch, json_t *variables) {
    const char *name;
    json_t *value;
    json_object_foreach (field(launch->agent->file, "variables"), name, value)
        json_object_set_new(
            variables, name,
            json_string_nocheck(fill(json_string_value(value), launch, &(request){0})));
}

static void write_files(const plan *launch, const request *asked) {
    const char *name;
    json_t *value;
    json_object_foreach (field(launch->agent->file, "files"), name, value) {
        const char *text = fill(json_string_value(value), launch, asked);
        require(create_file(fill(name, launch, asked), text, strlen(text), PRIVATE_FILE_MODE));
    }
    json_object_foreach (field(launch->agent->file, "links"), name, value) {
        const char *link = fill(name, launch, asked);
        require(make_folders(parent_folder(link), PRIVATE_FOLDER_MODE));
        require(symlink(fill(json_string_value(value), launch, asked), link) == 0 ||
                cannot("make", link));
    }
    const char *told = instructions_for(launch, asked);
    require(create_file(in_run(launch, "bin/instructions.md"), told, strlen(told), 0400));
    if (!entry_exists(sessions_folder(launch)))
        require(make_folders(sessions_folder(launch), PRIVATE_FOLDER_MODE));
}

strings prepare_agent(const plan *launch, const request *asked, bool interactive) {
    write_files(launch, asked);
    const char *const holding[] = {launch->broker ? "shell" : "no-shell",
                                   asked->model ? "model" : "", asked->resume ? "continue" : "",
                                   asked->json   ? "json"
                                   : interactive ? "terminal"
                                                 : "text",
                                   NULL};
    strings words = {0};
    if (json_is_true(field(launch->agent->file, "node")))
        push_string(&words, text_field(launch->record, "node.path"));
    push_string(&words, entrypoint(launch->agent, launch->store));
    size_t i;
    json_t *group;
    json_array_foreach (field(launch->agent->file, "arguments"), i, group)
        if (!field(group, "when") || is_among(text_field(group, "when"), holding))
            EACH (word, list_field(group, "words").items)
                push_string(&words, fill(word, launch, asked));
    return words;
}
