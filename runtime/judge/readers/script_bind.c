/* A script's variables, and all that binds them: assignments, imports, loops and parameters.
 * All share one table, so a parameter hides a variable of the same name from there on. */
#include "judge/readers/script.h"

struct script_variable {
    value name;
    object object;
    script_variable *next;
};

static script_variable **bucket_of(const script *s, value name) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < name.length; i++)
        hash = (hash + (unsigned char)name.text[i]) * 0x9e3779b1u;
    return &s->buckets[(uint64_t)hash * s->bucket_count >> 32];
}

static script_variable *find_variable(script *s, script_variable *chain, value name) {
    for (; chain != NULL; chain = chain->next) {
        if (chain->name.flags == name.flags && same_text(chain->name, name))
            return chain;
        pg_script_spend(s, 1);
    }
    return NULL;
}

void pg_script_bind(script *s, value name, object bound) {
    if (s->buckets == NULL) {
        size_t size = s->bucket_count * sizeof(script_variable *);
        s->buckets = memset(pg_take(s->judge, size), 0, size);
    }
    script_variable **bucket = bucket_of(s, name), *found = find_variable(s, *bucket, name);
    if (found == NULL) {
        found = pg_take(s->judge, sizeof *found);
        found->name = name;
        found->next = *bucket;
        *bucket = found;
    }
    found->object = bound;
}

object pg_script_lookup(script *s, value name) {
    const script_variable *bound =
        s->buckets != NULL ? find_variable(s, *bucket_of(s, name), name) : NULL;
    if (bound != NULL)
        return bound->object;
    bool found;
    object global =
        pg_script_named(s, name.flags & HAS_SIGIL ? TYPE_SIGILS : s->globals, name, &found);
    if (found || name.flags & HAS_SIGIL)
        return global;
    if (s->language == LANGUAGE_RUBY && is_upper(name.text[0]))
        return object_of_type(TYPE_ALL_ROWS, 0); /* it may be a Rails model */
    return s->included == TYPE_BULK ? global : pg_script_named(s, s->included, name, &found);
}

/* [a, b] = list and {rm, readFile: read} = module. */
void pg_script_assign(script *s, const item *target, object assigned) {
    if (target->name.length > 0) {
        pg_script_bind(s, target->name, assigned);
        return;
    }
    if (target->object.type != TYPE_LIST)
        return;
    bool by_position = assigned.type == TYPE_LIST || assigned.type == TYPE_CHOICE;
    value digits = LITERAL("0123456789");
    uint32_t position = 0;
    for (const item *part = target->object.items; part != NULL; part = part->next, position++) {
        pg_script_spend(s, 1);
        if (part->name.length == 0)
            continue;
        value key = part->key.length > 0 ? part->key : part->name;
        if (by_position && position < digits.length)
            key = slice(digits, position, position + 1);
        pg_script_bind(s, part->name, pg_script_apply(s, DO_GET, assigned, text_object(key)));
    }
}

/* A callback's first parameter gets the elements of the call's receiver. Any other parameter
 * notes how the body uses it, so that run("make") is judged like the call inside run. */
object pg_script_parameters(script *s, const item *parameters) {
    object routine = object_of_type(TYPE_ROUTINE, 0);
    routine.roles = memset(pg_take(s->judge, FOLLOWED_PARAMETERS), ROLE_FLAG, FOLLOWED_PARAMETERS);
    size_t position = 0;
    for (const item *parameter = parameters; parameter != NULL; parameter = parameter->next) {
        object bound = unknown_object(0);
        if (position == 0 && s->receiver != NULL) {
            bound = pg_script_element(s, *s->receiver);
        } else if (position < FOLLOWED_PARAMETERS) {
            bound.type = TYPE_PARAMETER;
            bound.roles = &routine.roles[position];
        }
        pg_script_assign(s, parameter, bound);
        position++;
    }
    return routine;
}

/* Names, separated by commas. They are not evaluated, so open and p stay names in Ruby too. */
static item *read_names(script *s) {
    item *names = NULL, **tail = &names;
    size_t open = 0; /* for i, (a, b) in ... */
    do {
        while (s->language != LANGUAGE_PERL && accept(s, TOKEN_PARENTHESIS))
            open++;
        if (s->lexer.token != TOKEN_NAME && s->lexer.token != TOKEN_VARIABLE)
            break;
        item *name = pg_script_append(s, &tail, unknown_object(0));
        name->name = token_text(s);
        name->name.flags = s->lexer.token == TOKEN_VARIABLE ? HAS_SIGIL : 0;
        pg_script_advance(s);
        while (open > 0 && accept(s, TOKEN_CLOSE))
            open--;
    } while (accept(s, TOKEN_COMMA));
    return names;
}

static void bind_names(script *s, item *names, object assigned) {
    item list = {.object = object_of_type(TYPE_LIST, 0), .name = EMPTY_VALUE};
    list.object.items = names;
    pg_script_assign(s, names != NULL && names->next == NULL ? names : &list, assigned);
}

/* Ruby's { |name| and do |name|. The block itself is left to be read as any other code. */
void pg_script_block_parameters(script *s, const object *receiver) {
    if (s->lexer.token != TOKEN_BRACE && s->lexer.token != TOKEN_DO)
        return;
    script_lexer block = s->lexer;
    pg_script_advance(s);
    if (accept(s, TOKEN_BAR))
        bind_names(s, read_names(s), pg_script_element(s, *receiver));
    s->lexer = block;
}

/* for a, b in items, and Perl's for my $a (items). */
static void read_loop(script *s) {
    item *names = read_names(s), collection;
    if (s->language == LANGUAGE_PERL ? s->lexer.token != TOKEN_PARENTHESIS : !accept(s, TOKEN_IN))
        return;
    pg_script_expression(s, &collection);
    object element = pg_script_element(s, collection.object);
    if (names == NULL)
        pg_script_bind(s, with_flags(LITERAL("_"), HAS_SIGIL), element);
    bind_names(s, names, element);
}

static object read_function(script *s) {
    value name = s->lexer.token == TOKEN_NAME ? token_text(s) : EMPTY_VALUE;
    accept(s, TOKEN_NAME);
    const item *parameters = NULL;
    if (s->lexer.token == TOKEN_PARENTHESIS)
        parameters = pg_script_bracketed(s, false).items;
    object routine = pg_script_parameters(s, parameters);
    if (name.length > 0)
        pg_script_bind(s, name, routine);
    if (s->lexer.token == TOKEN_BRACE)
        pg_script_bracketed(s, false);
    return routine;
}

static object read_lambda(script *s) {
    object routine = pg_script_parameters(s, read_names(s));
    item body;
    if (accept(s, TOKEN_COLON))
        pg_script_expression(s, &body);
    return routine;
}

/* a, b as c: members of the module. */
static void read_imported_names(script *s, const object *module) {
    while (s->lexer.token == TOKEN_NAME) {
        value name = token_text(s);
        object imported = pg_script_member(s, module, name);
        pg_script_advance(s);
        if (accept(s, TOKEN_AS)) {
            name = token_text(s);
            accept(s, TOKEN_NAME);
        }
        pg_script_bind(s, name, imported);
        if (!accept(s, TOKEN_COMMA))
            break;
    }
}

/* from module import names */
static void read_python_import(script *s) {
    while (accept(s, TOKEN_DOT))
        continue;
    item module;
    if (s->lexer.token != TOKEN_NAME)
        return;
    pg_script_operand(s, &module);
    if (!accept(s, TOKEN_IMPORT))
        return;
    if (accept(s, TOKEN_STAR)) {
        s->included = module.object.type;
        return;
    }
    bool parenthesized = accept(s, TOKEN_PARENTHESIS);
    read_imported_names(s, &module.object);
    if (parenthesized)
        accept(s, TOKEN_CLOSE);
}

static bool at_import_clause(const script *s) {
    script_token token = s->lexer.token;
    return token == TOKEN_NAME || token == TOKEN_COMMA || token == TOKEN_STAR ||
           token == TOKEN_AS || token == TOKEN_BRACE || token == TOKEN_CLOSE;
}

/* import fs, * as all, {a as b} from "fs": the module is named last, so the names are read twice.
 */
static void read_javascript_import(script *s) {
    script_lexer clause = s->lexer;
    while (at_import_clause(s))
        pg_script_advance(s);
    if (!accept(s, TOKEN_FROM) || s->lexer.token != TOKEN_QUOTE)
        return;
    object module = pg_script_apply(s, DO_IMPORT, pg_script_string(s), unknown_object(0));
    script_lexer end = s->lexer;
    for (s->lexer = clause; at_import_clause(s);) {
        if (accept(s, TOKEN_BRACE)) {
            read_imported_names(s, &module);
            continue;
        }
        if (s->lexer.token == TOKEN_NAME)
            pg_script_bind(s, token_text(s), module);
        pg_script_advance(s);
    }
    s->lexer = end;
}

object pg_script_keyword(script *s) {
    script_token word = s->lexer.token;
    pg_script_advance(s);
    if (word == TOKEN_FUNCTION)
        return read_function(s);
    if (word == TOKEN_LAMBDA)
        return read_lambda(s);
    if (word == TOKEN_FOR) {
        read_loop(s);
    } else if (word == TOKEN_FROM && s->language == LANGUAGE_PYTHON) {
        read_python_import(s);
    } else if (word == TOKEN_IMPORT && s->language == LANGUAGE_PYTHON) {
        pg_script_comma_list(s);
    } else if (word == TOKEN_IMPORT) {
        if (s->lexer.token == TOKEN_PARENTHESIS)
            return pg_script_call(s, (pg_meaning){.action = DO_IMPORT},
                                  pg_script_bracketed(s, true).items);
        read_javascript_import(s);
    }
    return unknown_object(0);
}
