/* See launched.h. */
#include "store/launched.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/text.h"

enum { MAX_ANSWER = 256 << 10 };

/* Empty if it is no launched guard. */
static pg_text run_folder_of(const char *program) {
    pg_text path = text_of(program), guard = text_of("/" LAUNCHED_GUARD);
    if (!text_ends(path, guard))
        return text_of("");
    pg_text folder = text_slice(path, 0, path.length - guard.length);
    return text_begins(text_from(folder, text_name_offset(folder)), RUN_FOLDER_PREFIX)
               ? folder
               : text_of("");
}

bool is_launched_guard(const char *program) {
    return run_folder_of(program).length > 0;
}

bool find_launched(const char *program, const char *name, char path[PG_MAX_PATH]) {
    size_t length = run_folder_of(program).length;
    if (!length || length + 1 + strlen(name) >= PG_MAX_PATH)
        return false;
    memcpy(path, program, length + 1);
    stpcpy(path + length + 1, name);
    return true;
}

/* All of the answer that fits. It lasts until the next question. */
static pg_text ask_launcher(const char *program, const char *question) {
    static char answer[MAX_ANSWER];
    char path[PG_MAX_PATH];
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!find_launched(program, LAUNCHED_GRANTS, path) || strlen(path) >= sizeof address.sun_path)
        return text_of("");
    stpcpy(address.sun_path, path);
    int connection = socket(AF_UNIX, SOCK_STREAM, 0);
    ssize_t length = -1;
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        write(connection, question, strlen(question)) > 0)
        length = recv(connection, answer, sizeof answer, MSG_WAITALL);
    close(connection);
    return (pg_text){answer, length > 0 ? (size_t)length : 0};
}

void each_launched_grant(const char *program, grant_visitor *visit, void *context) {
    pg_text rest = ask_launcher(program, LIST_GRANTS);
    for (size_t end; (end = text_find_any(rest, "\n")) < rest.length && end > GRANT_ID_LENGTH;
         rest = text_from(rest, end + 1)) {
        grant found = {0};
        memcpy(found.id.text, rest.bytes, GRANT_ID_LENGTH);
        found.fault = parse_grant(text_slice(rest, GRANT_ID_LENGTH, end), &found);
        visit(context, &found);
    }
}

bool spend_launched_grant(const char *program, short_id id) {
    return text_equals(ask_launcher(program, id.text), text_of(id.text));
}
