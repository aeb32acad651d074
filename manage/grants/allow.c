/* `policyc allow`: makes a grant. The checks here are for a clear message; the guard has the last
 * word on what a grant reaches. */
#include "base/files.h"
#include "core/text.h"
#include "manage/grants/listing.h"
#include "manage/grants/policy_checks.h"
#include "manage/grants/refusals.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include "manage/since.h"
#include "manage/subcommands.h"
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_GRANT = 366 * 86400 };

typedef struct {
    const char *id, *rule, *root, *span, *revoked;
    bool last, list, as_json;
} allow_options;

static const char *grants_folder(void) {
    char path[PG_MAX_PATH];
    if (!find_grants_folder(path))
        refuse("neither XDG_STATE_HOME nor HOME is set to an absolute path");
    return format("%s", path);
}

static bool holds_home(const char *folder) {
    return equal(folder, "/") || is_inside(resolved_path(home_folder()), folder);
}

static bool find_project(grant *made) {
    const char *here = resolved_path(".");
    const char *repository = nearest_repository(here, resolved_path(home_folder()));
    made->project = repository ? repository : here;
    return !holds_home(made->project) ||
           complain("%s is not a project; run this in the project's folder", made->project);
}

static bool grant_call(const char *id, grant *made) {
    json_t *record = find_refusal(id);
    if (!record)
        return false;
    const char *obstacle = why_not_grantable(record);
    made->kind = GRANT_CALL;
    made->project = format("%s", text_member(record, "project"));
    made->rule = format("%s", text_member(record, "rule"));
    made->call = format("%s", text_member(record, "call"));
    made->input = format("%s", text_member(record, "input"));
    made->id = id_of(text_of(made->call), text_of(made->rule));
    json_decref(record);
    return !obstacle || complain("`%s` cannot be permitted: %s", made->input, obstacle);
}

static bool grant_rule(const char *id, grant *made) {
    if (!find_project(made) || !rule_takes_grant(id))
        return false;
    made->kind = GRANT_RULE;
    made->rule = id;
    made->id = id_of(text_of(made->project), text_of(id));
    return true;
}

static bool grant_root(const char *folder, grant *made) {
    if (!find_project(made) || !takes_further_roots())
        return false;
    if (!is_folder(folder))
        return complain("there is no folder %s", folder);
    made->kind = GRANT_ROOT;
    made->root = resolved_path(folder);
    made->id = id_of(text_of(made->project), text_of(made->root));
    const char *state = parent_folder(resolved_path(grants_folder()));
    if (holds_home(made->root))
        return complain("%s cannot be a root: it is or holds HOME; name a folder in it",
                        made->root);
    if (is_inside(state, made->root) || is_inside(made->root, state))
        return complain("%s cannot be a root: grants are kept in %s", made->root, state);
    return !is_inside(made->root, made->project) ||
           complain("%s is in the project already", made->root);
}

static bool store_grant(const grant *made) {
    const char *folder = grants_folder();
    if (is_inside(resolved_path(folder), made->project) && !holds_home(made->project))
        return complain("%s lies in the project, where the guard trusts no grant; move "
                        "XDG_STATE_HOME out of it",
                        folder);
    json_t *fields = json_pack("{s:i,s:s,s:s,s:s*,s:s*,s:s*,s:s*,s:I}", "version", GRANT_VERSION,
                               "kind", grant_kind_words[made->kind], "project", made->project,
                               "rule", made->rule, "root", made->root, "call", made->call, "input",
                               made->input, "expires", (json_int_t)made->expires);
    if (!fields)
        return complain("the folder's path is not UTF-8");
    const char *text = format("%s\n", dump_json(fields, JSON_INDENT(2)));
    return make_folders(folder, PRIVATE_FOLDER_MODE) &&
           write_file(format("%s/%s" GRANT_SUFFIX, folder, made->id.text), text, strlen(text),
                      PRIVATE_FILE_MODE);
}

static int make_grant(const allow_options *o) {
    const char *span = o->span ? o->span : o->rule || o->root ? "8h" : "7d";
    time_t seconds = 0;
    if (!read_span(span, &seconds) || seconds == 0 || seconds > LONGEST_GRANT) {
        complain("--for takes a span of up to a year, such as 90m, 8h or 7d; not \"%s\"", span);
        return EXIT_USAGE;
    }
    if (runs_in_guarded_session()) {
        complain("only the user can grant, and this runs within a guarded agent's session; "
                 "use a terminal of your own");
        return EXIT_FAILURE;
    }
    grant made = {.expires = time(NULL) + seconds};
    remove_expired_grants();
    if (!(o->rule   ? grant_rule(o->rule, &made)
          : o->root ? grant_root(o->root, &made)
                    : grant_call(o->id, &made)) ||
        !store_grant(&made))
        return EXIT_FAILURE;
    puts("Granted:");
    print_grant(&made);
    return 0;
}

static bool is_one_request(const allow_options *o) {
    if (!!o->id + o->last + !!o->rule + !!o->root + o->list + !!o->revoked != 1)
        return complain("give exactly one of ID, --last, --rule, --root, --list and --revoke");
    if (o->span && (o->list || o->revoked))
        return complain("--for goes only with a new grant");
    return !o->as_json || o->list || complain("--json goes only with --list");
}

int run_allow(char **words) {
    allow_options o = {0};
    const option accepted[] = {{"--last", .flag = &o.last},       {"--rule", .value = &o.rule},
                               {"--root", .value = &o.root},      {"--for", .value = &o.span},
                               {"--list", .flag = &o.list},       {"--json", .flag = &o.as_json},
                               {"--revoke", .value = &o.revoked}, {0}};
    strings ids = {0};
    if (!read_arguments(words, accepted, 0, 1, &ids))
        return EXIT_USAGE;
    o.id = ids.count ? ids.items[0] : NULL;
    if (!is_one_request(&o))
        return EXIT_USAGE;
    return o.list ? list_grants(o.as_json) : o.revoked ? revoke_grants(o.revoked) : make_grant(&o);
}
