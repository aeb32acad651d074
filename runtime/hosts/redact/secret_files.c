/* Finds the files whose values are secret, by a bounded walk, the shallowest folders first. Which
 * names are secret is the policy's to say, but it is asked only about likely ones. */
#include "core/glob.h"
#include "core/path.h"
#include "hosts/paths.h"
#include "hosts/redact/redact.h"
#include "tables/lists.h"

enum { MAX_FOLDERS = 256, MAX_DEPTH = 4, MAX_ENTRIES = 4096, LISTING_SIZE = 256 << 10 };

typedef struct folder {
    struct folder *next;
    pg_text path;
    unsigned depth;
} folder;

typedef struct {
    request *request;
    folder *first, **last;
    size_t count;
    found_file *files;
    char *listing;
} search;

static bool holds(pg_text name, const char *part) {
    for (size_t at = 0; (at = text_find(name, at, *part)) < name.length; at++)
        if (text_begins(text_from(name, at), part))
            return true;
    return false;
}

static bool is_env_name(pg_text name) {
    return holds(name, ".env") || text_begins(name, ".dev.vars");
}

static bool may_be_secret(pg_text name) {
    return is_env_name(name) || holds(name, "secret") || holds(name, "credential") ||
           text_begins(name, "id_") || text_begins(name, "service") ||
           text_begins(name, ".pypirc") || text_ends(name, text_of(".key")) ||
           text_ends(name, text_of(".pem"));
}

/* By its name alone, whatever it holds. */
static bool is_kept_from_reading(const request *r, pg_text path) {
    request by_name = *r;
    by_name.call.world = NULL;
    by_name.call.probe = NULL;
    by_name.call.observer = NULL;
    return try_input(&by_name, PG_TOOL_READ, path).decision != PG_ALLOW;
}

static void add_file(search *s, pg_text parent, pg_text name) {
    request *r = s->request;
    pg_text path = join(r, parent, name);
    /* A project's .npmrc may be read, for it seldom has a token. */
    bool is_secret = text_equals(name, text_of(".npmrc")) || is_kept_from_reading(r, path);
    bool is_template = is_env_name(name) && (!is_secret || holds(name, ".test"));
    if (!is_secret && !is_template)
        return;
    found_file *file = (void *)take(r, sizeof *file);
    *file = (found_file){s->files, path, is_secret, is_template};
    s->files = file;
}

static void add_folder(search *s, pg_text path, unsigned depth) {
    folder *added = (void *)take(s->request, sizeof *added);
    *added = (folder){NULL, path, depth};
    *s->last = added;
    s->last = &added->next;
    s->count++;
}

static bool is_worth_entering(const pg_policy *policy, pg_text name) {
    if (text_equals(name, text_of(".git")))
        return false;
    for (const pg_name *entry = pg_list(policy, LIST_REBUILT_FOLDERS); *entry; entry++)
        if (pg_glob_matches(pg_name_text(policy, *entry), name, false))
            return false;
    return true;
}

static void look_into(search *s, const folder *here) {
    request *r = s->request;
    long length =
        r->call.world->list(NULL, here->path.bytes, s->listing, LISTING_SIZE, MAX_ENTRIES);
    if (length < 0)
        add_file(s, here->path, text_of(".env"));
    for (long at = 0; at < length;) {
        pg_file_kind kind = (pg_file_kind)s->listing[at];
        pg_text name = text_of(s->listing + at + 1);
        at += (long)name.length + 2;
        if (kind != PG_FILE_FOLDER) {
            if (may_be_secret(name) || text_equals(name, text_of(".npmrc")))
                add_file(s, here->path, name);
        } else if (here->depth < MAX_DEPTH && s->count < MAX_FOLDERS &&
                   is_worth_entering(r->policy, name)) {
            add_folder(s, join(r, here->path, name), here->depth + 1);
        }
    }
}

static pg_text terminated(request *r, pg_text path) {
    char *copy = take(r, path.length + 1);
    memcpy(copy, path.bytes, path.length);
    copy[path.length] = '\0';
    return (pg_text){copy, path.length};
}

/* HOME, or a folder above it, is no project, and is looked into but not walked. */
static void add_root(search *s, pg_text root) {
    request *r = s->request;
    bool is_wide = root.length == 1 || pg_path_is_inside(r->call.home, root);
    add_folder(s, terminated(r, root), is_wide ? MAX_DEPTH : 0);
}

found_file *find_secret_files(request *r) {
    search s = {.request = r, .last = &s.first, .listing = take(r, LISTING_SIZE)};
    pg_text project = project_of(r);
    add_root(&s, project);
    for (size_t i = 0; i < r->call.root_count; i++)
        add_root(&s, r->call.roots[i]);
    /* The call may run in another root, such as a linked worktree. */
    pg_text top = project;
    if (!pg_path_is_inside(r->call.cwd, project)) {
        top = r->world->find_repository(r->call.cwd, r->call.home);
        add_root(&s, top = top.length ? top : r->call.cwd);
    }
    for (pg_text way = r->call.cwd; way.length > top.length; way.length = text_name_offset(way) - 1)
        add_folder(&s, terminated(r, way), MAX_DEPTH);
    for (const folder *here = s.first; here; here = here->next)
        look_into(&s, here);
    return s.files;
}
