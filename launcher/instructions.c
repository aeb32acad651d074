/* What the model is told about its sandbox; see invocation.h. */
#include "base/files.h"
#include "core/utf8.h"
#include "launcher/invocation.h"
#include <errno.h>
#include <string.h>

enum { MAX_INSTRUCTIONS = 256 << 10 };

static const char *about_network(const plan *launch) {
    if (!launch->registry_hosts.count)
        return "There is no network, so no package can be downloaded: use those that are "
               "installed.";
    return format("The only network is GET over HTTPS to %s. Install packages into the project "
                  "(node_modules, a virtual environment), never system-wide.",
                  joined(launch->registry_hosts.items, ", "));
}

static const char *about_git(const plan *launch) {
    if (!has_private_git(launch))
        return "Git works only in this repository, and only for status, diff, log, show, add, mv, "
               "rm, commit and restore --staged. To undo an edit: git show HEAD:PATH > PATH.";
    if (!launch->git_copy)
        return "Git works, but this folder is not the top of a repository.";
    return "Git works, here and in temporary repositories, but cannot fetch or push. Commit your "
           "work on top of the present branch or on a new one. You may amend and rebase your own "
           "commits; a change to earlier commits or to another existing branch is not kept there.";
}

static void tell_of_shell(buffer *told, const plan *launch) {
    append_format(told, "- %s\n- %s\n- %s\n- There is no sudo, Docker or system service.\n",
                  about_network(launch),
                  has_private_loopback(launch)
                      ? "Servers may listen on any TCP port of localhost, which is private, and on "
                        "Unix sockets in the project or /tmp. The machine's own services, such as "
                        "a database, cannot be reached, and there is no UDP."
                      : "No program can listen on a port or a Unix socket, so skip tests that "
                        "start a server.",
                  about_git(launch));
    if (launch->secrets.count)
        append_format(told, "- These secret files look empty and cannot be changed: %s.\n",
                      printable(joined(launch->secrets.items, ", ")));
}

const char *unusable_advice(const plan *launch) {
    const char *phrases = "Pull with|Push to|git push|force-with-lease|gh api|ssh -i|whoami|op run|"
                          "docker|the image|kubectl|terraform|describe|crontab|";
    if (!launch->broker || launch->secrets.count)
        phrases = format("%s--env-file|", phrases);
    if (!launch->broker)
        return format("%sgit|/tmp|After cd|command|", phrases);
    if (!has_private_loopback(launch))
        phrases = format("%sanother port|local server|", phrases);
    if (!launch->registry_hosts.count)
        phrases = format("%snpx|", phrases);
    if (!has_private_git(launch))
        phrases = format("%s/tmp|stash|rebase|branch|git reset|git gc|git c|git -c|", phrases);
    return phrases;
}

static const char *users_instructions(const plan *launch, const char *written) {
    const char *path = resolved_path(written);
    const char *spelled = written[0] == '/' ? written : join_path(resolved_path("."), written);
    bool planted = is_inside(resolved_path(parent_folder(spelled)), launch->worktree) ||
                   (is_inside(spelled, launch->worktree) && !strstr(spelled, "/../"));
    if ((planted && !is_inside(path, launch->worktree)) || is_among(path, launch->secrets.items))
        refuse("--instructions %s is a secret, or a link out of the worktree that an agent could "
               "have made; name the file itself",
               written);
    size_t length = 0;
    const char *text = read_regular_file(path, &length);
    if (!text)
        refuse("cannot read --instructions %s: %s", written, strerror(errno));
    if (length > MAX_INSTRUCTIONS || !json_stringn(text, length) || strlen(text) != length)
        refuse("--instructions %s must be UTF-8 text of at most %d KiB", written,
               MAX_INSTRUCTIONS >> 10);
    return text + utf8_bom_length(text, length);
}

const char *instructions_for(const plan *launch, const request *asked) {
    buffer told = {0};
    append_format(&told,
                  "# Your sandbox\n\nYou work in a sandbox, and nobody may be there to answer. Its "
                  "limits are deliberate: do not try to get around one, but carry on with what is "
                  "possible, and say at the end what was not.\n\n"
                  "- You can write in %s, and in %s for temporary files. The user's other files "
                  "are closed.\n"
                  "- A guard judges each tool call, and says why it refuses one.\n",
                  launch->worktree, launch->temp);
    if (launch->broker)
        tell_of_shell(&told, launch);
    else
        append_text(&told, "- You have no shell and no network, so you cannot run tests or git.\n");
    if (asked->instructions)
        append_format(&told, "\n# The user's instructions\n\n%s\n",
                      users_instructions(launch, asked->instructions));
    return told.bytes;
}
