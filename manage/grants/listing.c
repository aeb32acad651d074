/* See listing.h. */
#include "manage/grants/listing.h"
#include "base/files.h"
#include "base/suggestion.h"
#include "manage/hosts/records.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include <stdio.h>
#include <stdlib.h>

typedef VECTOR(grant) grant_list;

static bool has_expired(const grant *found) {
    return !found->fault && found->expires <= time(NULL);
}

static void gather(void *context, const grant *found) {
    grant copy = *found;
    const char **texts[] = {&copy.project, &copy.rule, &copy.root, &copy.call, &copy.input};
    for (size_t i = 0; !found->fault && i < COUNT_OF(texts); i++)
        *texts[i] = format("%s", *texts[i]);
    if (!has_expired(found))
        PUSH(*(grant_list *)context, copy);
}

static int soonest_first(const void *left, const void *right) {
    const grant *a = left, *b = right;
    return a->expires != b->expires ? (a->expires > b->expires) - (a->expires < b->expires)
                                    : strcmp(a->id.text, b->id.text);
}

static grant_list read_grants(void) {
    grant_list all = {0};
    require(each_grant(gather, &all) || cannot("read", "the folder of grants"));
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, soonest_first);
    return all;
}

static void remove_if_expired(void *context, const grant *found) {
    (void)context;
    if (has_expired(found))
        remove_grant(found->id);
}

void remove_expired_grants(void) {
    each_grant(remove_if_expired, NULL);
}

void print_grant(const grant *shown) {
    const char *what = shown->kind == GRANT_ROOT ? format("the root %s", shown->root)
                       : shown->kind == GRANT_RULE
                           ? format("the rule %s", shown->rule)
                           : format("once, despite %s: %s", shown->rule, shown->input);
    printf("%s  %s\n          in %s, until %s\n", shown->id.text, printable(what),
           printable(shown->project), log_time((time_t)shown->expires));
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

static json_t *as_object(const grant *shown) {
    return json_pack("{s:s,s:s,s:s,s:s*,s:s*,s:s*,s:s}", "id", shown->id.text, "kind",
                     grant_kind_words[shown->kind], "project", shown->project, "rule",
                     unless_empty(shown->rule), "root", unless_empty(shown->root), "input",
                     unless_empty(shown->input), "expires", log_time((time_t)shown->expires));
}

int list_grants(bool as_json) {
    grant_list all = read_grants();
    json_t *objects = json_array();
    bool is_sound = true;
    for (size_t i = 0; i < all.count; i++) {
        const grant *one = &all.items[i];
        if (one->fault)
            is_sound = complain("the grant %s is damaged and permits nothing: %s; "
                                "`policyc allow --revoke %s` removes it",
                                one->id.text, one->fault, one->id.text);
        else if (as_json)
            json_array_append_new(objects, as_object(one));
        else
            print_grant(one);
    }
    const char *text =
        dump_json(json_pack("{s:i,s:o}", "version", 1, "grants", objects), JSON_COMPACT);
    if (as_json || !all.count)
        puts(as_json ? text : "Nothing is granted.");
    return is_sound ? 0 : EXIT_FAILURE;
}

int revoke_grants(const char *id_or_all) {
    remove_expired_grants();
    grant_list all = read_grants();
    strings others = {0};
    size_t revoked = 0;
    for (size_t i = 0; i < all.count; i++) {
        const char *id = all.items[i].id.text;
        if (!equal(id_or_all, "all") && !equal(id_or_all, id))
            push_string(&others, id);
        else
            require((remove_grant(all.items[i].id) && ++revoked) || cannot("remove the grant", id));
    }
    if (!revoked && !equal(id_or_all, "all")) {
        const char *nearest = others.count ? did_you_mean(id_or_all, others.items) : "";
        complain("there is no grant \"%s\"%s", id_or_all,
                 *nearest ? nearest : "; it may have been used, or have expired");
        return EXIT_FAILURE;
    }
    printf("Revoked %s.\n", counted(revoked, "grant"));
    return 0;
}
