/* The reader of inline Python, JavaScript, Ruby, Perl and Mongo shell code.
 *
 * It evaluates the code once, top to bottom, on objects that are mostly unknown. Every branch and
 * function body counts as run, and a variable holds what was last assigned to it. Whatever it does
 * not understand is unknown, and a call on something unknown is passed over.
 *
 *   script_parse.c    expressions and brackets       script_library.c  what the policy says of a
 * name script_bind.c     variables, imports, functions  script_values.c   calls that compute a
 * value script_string.c   strings and what they embed    script_effects.c  calls that the judge
 * sees */
#ifndef PG_SCRIPT_H
#define PG_SCRIPT_H

#include "judge/readers/script_library.h"
#include "judge/readers/script_token.h"

/* A taint of our own: a socket, or what was received from one. */
#define FROM_SOCKET 0x10000u
/* The unknown name that ends this path stands for each entry of its folder in turn. */
#define EVERY_ENTRY 0x20000u
/* Any computation keeps these taints. A secret's survives only copying, for its length is none. */
#define LASTING_TAINTS (TAINT_DOWNLOADED | TAINT_DECODED | FROM_SOCKET)
#define ALL_TAINTS (TAINTS | FROM_SOCKET)

#define FOLLOWED_PARAMETERS 4

typedef struct item item;

/* Whatever its type, an object has a text: an unknown name, if it is no string or path. */
typedef struct {
    value text;
    pg_script_type type;
    union {
        item *items;        /* TYPE_LIST, TYPE_CHOICE */
        pg_meaning meaning; /* TYPE_FUNCTION */
        uint8_t *roles;     /* TYPE_ROUTINE: how its body uses each parameter; TYPE_PARAMETER */
    };
} object;

/* An element of a list or a dictionary, or an argument. */
struct item {
    object object;
    value key;  /* empty if it goes by position */
    value name; /* if it was written as a bare name, which an assignment could bind */
    item *next;
};

typedef struct script_variable script_variable;

typedef struct {
    judge *judge;
    pg_language language; /* JavaScript for the Mongo shell */
    script_lexer lexer;
    unsigned depth;    /* of expressions */
    unsigned brackets; /* open ones */
    size_t allowance;  /* work left; it keeps the time linear */
    const value *arguments;
    size_t argument_count;
    script_variable **buckets; /* NULL until something is bound */
    size_t bucket_count;
    pg_script_type globals, included; /* whose members need no prefix */
    const object *receiver;           /* of the call being read: a callback gets its elements */
    bool rereading;                   /* the head of a comprehension */
    bool has_socket;
    const char *unsearched; /* the code, until a listing makes us search it for words that pick */
    bool may_pick;
    bool changes_unknown_file;
    bool is_unknown_client;  /* the owner of the method being called */
    item *sqlite_files;      /* that it has opened; a statement may go to any of them */
    bool has_other_database; /* or may have, so that they are not all */
    bool has_throwaway_database, has_lasting_database; /* that it has connected to */
} script;

static inline object text_object(value text) {
    return (object){.text = text, .type = TYPE_TEXT};
}

static inline object object_of_type(pg_script_type type, unsigned taints) {
    return (object){.text = {UNKNOWN_NAME.text, 1, taints}, .type = type};
}

static inline object unknown_object(unsigned taints) {
    return object_of_type(TYPE_TEXT, taints);
}

static inline bool is_text_or_path(pg_script_type type) {
    return type == TYPE_TEXT || type == TYPE_PATH;
}

/* Whether its members are methods, which take it as their first argument. */
static inline bool has_methods(pg_script_type type) {
    return is_text_or_path(type) || type == TYPE_LIST || type == TYPE_SOCKET;
}

static inline bool is_module(pg_script_type type) {
    return type >= TYPE_FIRST_MODULE;
}

/* Credentials in a request's headers are on their way to where they belong. */
static inline unsigned carried_taints(const item *element) {
    unsigned taints = element->object.text.flags & ALL_TAINTS;
    return taints != 0 && (IS(element->key, "headers") || IS(element->key, "auth")) ? 0 : taints;
}

static inline value token_text(const script *s) {
    return text_between(s->lexer.start, s->lexer.cursor);
}

/* script_parse.c */
void pg_script_advance(script *s);
void pg_script_descend(script *s);
void pg_script_spend(script *s, size_t work);
void pg_script_expression(script *s, item *result);
void pg_script_operand(script *s, item *result);
object pg_script_items(script *s, bool is_call); /* up to a closing bracket, which it leaves */
object pg_script_bracketed(script *s, bool is_call);
object pg_script_comma_list(script *s);
void pg_script_evaluate(script *s, value code);

static inline bool accept(script *s, script_token token) {
    if (s->lexer.token != token)
        return false;
    pg_script_advance(s);
    return true;
}

/* script_bind.c. A name that had a sigil has this flag. */
#define HAS_SIGIL 1u
object pg_script_lookup(script *s, value name);
void pg_script_bind(script *s, value name, object bound);
void pg_script_assign(script *s, const item *target, object assigned);
object pg_script_parameters(script *s, const item *parameters);
object pg_script_keyword(script *s); /* reads what the present keyword begins */
void pg_script_block_parameters(script *s, const object *receiver);

/* script_string.c */
object pg_script_string(script *s);

/* script_values.c */
item *pg_script_append(script *s, item ***tail, object element);
object pg_script_member(script *s, const object *owner, value name);
object pg_script_named(script *s, pg_script_type owner, value name, bool *found);
object pg_script_element(script *s, object collection); /* any one of them */
object pg_script_either(script *s, object first, object second);
object pg_script_call(script *s, pg_meaning meaning, item *arguments);
object pg_script_apply(script *s, pg_action action, object first, object second);
object pg_script_argument(const item *arguments, size_t position);
const object *pg_script_keyed(const item *items, value key);
unsigned pg_script_taints(const item *items);

/* A database in memory or in scratch holds nothing that could be lost. */
bool pg_is_throwaway_address(value address);

/* script_effects.c */
void pg_script_use(script *s, pg_role role, object used);
object pg_script_perform(script *s, pg_meaning meaning, item *arguments);

#endif
