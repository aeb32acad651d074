/* Members, and the calls of a script that only compute a value: texts, paths and lists. */
#include "judge/readers/script.h"

#define LONGEST_FOLLOWED_TEXT 8192
#define LONGEST_INDEXED_LIST 64

item *pg_script_append(script *s, item ***tail, object element) {
    item *added = pg_take(s->judge, sizeof *added);
    *added = (item){.object = element, .key = EMPTY_VALUE, .name = EMPTY_VALUE};
    **tail = added;
    *tail = &added->next;
    return added;
}

const object *pg_script_keyed(const item *items, value key) {
    for (; items != NULL; items = items->next)
        if (same_text(items->key, key))
            return &items->object;
    return NULL;
}

/* Python may pass by keyword what others pass by position. */
static bool names_position(value key, size_t position) {
    if (position == 0)
        return IS(key, "path") || IS(key, "file") || IS(key, "src") || IS(key, "url");
    return position == 1 && (IS(key, "mode") || IS(key, "dst"));
}

object pg_script_argument(const item *arguments, size_t position) {
    for (size_t seen = 0; arguments != NULL; arguments = arguments->next)
        if (arguments->key.length == 0 ? seen++ == position
                                       : names_position(arguments->key, position))
            return arguments->object;
    return object_of_type(TYPE_BULK, 0);
}

unsigned pg_script_taints(const item *items) {
    unsigned taints = 0;
    for (; items != NULL; items = items->next)
        taints |= items->object.text.flags & ALL_TAINTS;
    return taints;
}

/* What the shell does not know, a script does not know either: it is passed over, not refused. */
static object from_shell(value text) {
    bool unknown = text.length == 1 && is_unknown_byte(text.text[0]);
    text.flags &= TAINTS | VALUE_PATTERN;
    return unknown ? unknown_object(text.flags) : text_object(text);
}

static object variable(script *s, value name) {
    return from_shell(pg_variable(s->judge, name));
}

static object arguments_of_script(script *s, bool begins_with_name) {
    object list = object_of_type(TYPE_LIST, 0);
    item **tail = &list.items;
    pg_script_spend(s, s->argument_count);
    if (begins_with_name)
        pg_script_append(s, &tail, unknown_object(0));
    for (size_t i = 0; i < s->argument_count; i++)
        pg_script_append(s, &tail, from_shell(s->arguments[i]));
    return list;
}

static object with_type(object text, pg_script_type type) {
    text.type = text.type == TYPE_BULK ? TYPE_BULK : type;
    return text;
}

static object joined(script *s, object left, value between, object right) {
    unsigned flags = left.text.flags | right.text.flags;
    size_t length = (size_t)left.text.length + between.length + right.text.length;
    if (left.type == TYPE_BULK || length > LONGEST_FOLLOWED_TEXT)
        return object_of_type(TYPE_BULK, flags & ALL_TAINTS);
    if (left.text.length == length || right.text.length == length) {
        value only = left.text.length == length ? left.text : right.text;
        return text_object((value){only.text, only.length, flags});
    }
    char *bytes = pg_take(s->judge, length);
    memcpy(bytes, left.text.text, left.text.length);
    memcpy(bytes + left.text.length, between.text, between.length);
    memcpy(bytes + length - right.text.length, right.text.text, right.text.length);
    return text_object((value){bytes, (uint32_t)length, flags});
}

static void append_all(script *s, item ***tail, const object *list) {
    if (list->type != TYPE_LIST) {
        pg_script_append(s, tail, *list);
        return;
    }
    for (const item *element = list->items; element != NULL; element = element->next) {
        pg_script_spend(s, 1);
        pg_script_append(s, tail, element->object);
    }
}

static object concatenated(script *s, object left, object right) {
    if (left.type != TYPE_LIST)
        return with_type(joined(s, left, EMPTY_VALUE, right),
                         left.type == TYPE_PATH ? TYPE_PATH : TYPE_TEXT);
    object list = object_of_type(TYPE_LIST, (left.text.flags | right.text.flags) & ALL_TAINTS);
    item **tail = &list.items;
    append_all(s, &tail, &left);
    append_all(s, &tail, &right);
    return list;
}

/* words.append(word) and words.extend(words), for a list as short as a command is. */
static void extend(script *s, item *last, const object *more, bool spreads) {
    for (size_t length = 1; last != NULL && length < LONGEST_INDEXED_LIST; length++) {
        if (last->next == NULL) {
            item *added = NULL, **tail = &added;
            if (spreads)
                append_all(s, &tail, more);
            else
                pg_script_append(s, &tail, *more);
            last->next = added;
            return;
        }
        last = last->next;
    }
}

/* The length of the %s or {} at the start of `format`; 0 if there is none. */
static size_t placeholder_length(value format) {
    if (format.length >= 2 && format.text[0] == '%')
        return format.text[1] == 's' || format.text[1] == 'd' ? 2 : 0;
    for (size_t i = 1; format.text[0] == '{' && i < format.length && i < 32; i++)
        if (format.text[i] == '}')
            return i + 1;
    return 0;
}

static object formatted(script *s, value format, const item *values) {
    if (values != NULL && values->object.type == TYPE_LIST)
        values = values->object.items;
    if (format.length > LONGEST_FOLLOWED_TEXT)
        return object_of_type(TYPE_BULK, 0);
    pg_script_spend(s, format.length);
    object text = text_object(EMPTY_VALUE);
    const char *literal = format.text;
    while (format.length > 0) {
        size_t length = placeholder_length(format);
        if (length > 0) {
            text = joined(s, text, text_between(literal, format.text),
                          values != NULL ? values->object : unknown_object(0));
            values = values != NULL ? values->next : NULL;
            literal = format.text + length;
        }
        format = after(format, length > 0 ? length : 1);
    }
    return joined(s, text, EMPTY_VALUE, text_object(text_between(literal, format.text)));
}

static object words_of(script *s, value text) {
    object list = object_of_type(TYPE_LIST, text.flags & ALL_TAINTS);
    item **tail = &list.items;
    pg_script_spend(s, text.length);
    for (text = pg_trim(text); text.length > 0;) {
        value word = {text.text, 0, text.flags};
        while (word.length < text.length && !is_blank(text.text[word.length]))
            word.length++;
        pg_script_append(s, &tail, text_object(word));
        text = pg_trim(after(text, word.length));
    }
    return list;
}

static object split(script *s, const item *arguments) {
    object text = arguments->object;
    bool at_blanks = arguments->next == NULL || IS(arguments->next->object.text, " ");
    if (at_blanks && begins_known(text.text) && text.text.length <= LONGEST_FOLLOWED_TEXT)
        return words_of(s, text.text);
    return unknown_object(text.text.flags & LASTING_TAINTS);
}

/* " ".join(list), list.join(" ") and join(" ", a, b). */
static object join(script *s, const item *arguments) {
    object separator = arguments->object;
    const item *parts = arguments->next;
    if (separator.type == TYPE_LIST) {
        separator = parts != NULL ? parts->object : text_object(EMPTY_VALUE);
        parts = arguments->object.items;
    } else if (parts != NULL && parts->object.type == TYPE_LIST) {
        parts = parts->object.items;
    }
    object text = parts != NULL ? parts->object : unknown_object(0);
    for (; parts != NULL && parts->next != NULL && text.type != TYPE_BULK; parts = parts->next) {
        pg_script_spend(s, 1);
        text = joined(s, text, separator.text, parts->next->object);
    }
    return text;
}

static object joined_path(script *s, const item *parts, bool absolute_restarts) {
    object path = text_object(EMPTY_VALUE);
    for (; parts != NULL; parts = parts->next) {
        value part = parts->object.text;
        if (path.text.length == 0 || (absolute_restarts && STARTS(part, "/")))
            path = text_object(part);
        else
            path = joined(s, path, LITERAL("/"), parts->object);
    }
    return path.text.length > 0 ? path : text_object(LITERAL("."));
}

static object parent_of(script *s, object path) {
    value text = path.text;
    if (!begins_known(text) || text.length > LONGEST_FOLLOWED_TEXT)
        return unknown_object(0);
    value last = pg_basename(text);
    if (IS(last, ".") || IS(last, ".."))
        return joined(s, path, LITERAL("/"), text_object(LITERAL("..")));
    return text_object(pg_dirname(text));
}

static object list_of(script *s, object only) {
    object list = object_of_type(TYPE_LIST, 0);
    item **tail = &list.items;
    pg_script_append(s, &tail, only);
    return list;
}

static object pairs_of(script *s, object dictionary) {
    if (dictionary.type != TYPE_LIST)
        return unknown_object(dictionary.text.flags & LASTING_TAINTS);
    object pairs = object_of_type(TYPE_LIST, 0);
    item **tail = &pairs.items;
    for (const item *entry = dictionary.items; entry != NULL; entry = entry->next) {
        object pair = list_of(s, entry->key.length ? text_object(entry->key) : unknown_object(0));
        item **second = &pair.items->next;
        pg_script_spend(s, 1);
        pg_script_append(s, &second, entry->object);
        pg_script_append(s, &tail, pair);
    }
    return pairs;
}

/* The one pattern stands for all its matches. */
static object matches_of(script *s, object pattern) {
    pattern.text.flags |= VALUE_PATTERN;
    return list_of(s, pattern);
}

/* A script that lists a whole folder mostly picks among the entries, which are then just names.
 * Only one without a word to pick by takes them all. */
static object any_entry(script *s) {
    static const char *const picking[] = {"if", "filter", "select", "unless", "?", "&&", "||"};
    for (size_t i = 0; s->unsearched && i < sizeof picking / sizeof *picking; i++)
        s->may_pick |= strstr(s->unsearched, picking[i]) != NULL;
    s->unsearched = NULL;
    return unknown_object(s->may_pick ? 0 : EVERY_ENTRY);
}

static object matches_below(script *s, const item *arguments, bool deep) {
    object pattern = pg_script_argument(arguments, 1);
    if (!arguments->next || IS(pattern.text, "*") || IS(pattern.text, "**/*"))
        pattern = any_entry(s);
    object path = joined(s, arguments->object, deep ? LITERAL("/**/") : LITERAL("/"), pattern);
    return matches_of(s, with_type(path, TYPE_PATH));
}

/* Bare names say what they are only in the present folder. */
static object names_in(script *s, const item *arguments) {
    value folder = arguments ? arguments->object.text : LITERAL(".");
    bool here = IS(folder, ".") || IS(folder, "./") ||
                same_text(folder, pg_variable(s->judge, LITERAL("PWD")));
    return here ? list_of(s, any_entry(s)) : unknown_object(0);
}

static object expanded(script *s, object path) {
    if (is_text_or_path(path.type) && path.text.length <= LONGEST_FOLLOWED_TEXT)
        path.text = pg_with_home(s->judge, path.text);
    return path;
}

static object indexed(script *s, object collection, value key) {
    if (collection.type == TYPE_ENVIRONMENT)
        return variable(s, key);
    pg_meaning meaning;
    if (is_module(collection.type) && /* Dir["*.o"] */
        pg_library_find(s->judge, collection.type, LITERAL(PG_MEMBER_INDEX), &meaning)) {
        item argument = {.object = text_object(key), .key = EMPTY_VALUE};
        return meaning.action == IS_SELF ? collection : pg_script_call(s, meaning, &argument);
    }
    if (is_text_or_path(collection.type))
        return unknown_object(collection.text.flags & LASTING_TAINTS);
    if (collection.type != TYPE_LIST)
        return pg_script_member(s, &collection, key);
    size_t position = key.length == 1 ? (size_t)(key.text[0] - '0') : SIZE_MAX, seen = 0;
    for (const item *at = collection.items; at != NULL && seen < LONGEST_INDEXED_LIST;
         at = at->next, seen++)
        if (at->key.length > 0 ? same_text(at->key, key) : position == seen && seen < 10)
            return at->object;
    return unknown_object(collection.text.flags & LASTING_TAINTS);
}

/* "os.path", "node:fs/promises" */
static object imported(script *s, value name) {
    if (STARTS(name, "node:") || STARTS(name, "bun:"))
        name = after(name, find_byte(name, 0, ':') + 1);
    uint32_t length = 0;
    while (length < name.length && length <= PG_MAX_NAME && name.text[length] != '/' &&
           name.text[length] != '.')
        length++;
    name.length = length;
    bool found;
    return pg_script_named(s, s->globals, name, &found);
}

/* map(os.remove, paths), paths.forEach(fs.unlinkSync), response.then(eval) */
static object call_on_each(script *s, object first, object second) {
    object function = first.type == TYPE_FUNCTION ? first : second;
    object collection = first.type == TYPE_FUNCTION ? second : first;
    if (function.type == TYPE_FUNCTION &&
        pg_kind_of_action(function.meaning.action) == ACTION_JUDGED) {
        item argument = {.object = pg_script_element(s, collection), .key = EMPTY_VALUE};
        pg_script_call(s, function.meaning, &argument);
    }
    return unknown_object(collection.text.flags & LASTING_TAINTS);
}

static object decoded(object text, value encoding, bool needs_encoding) {
    if (needs_encoding && !STARTS(encoding, "base64") && !IS(encoding, "hex"))
        return text;
    return unknown_object((text.text.flags & ALL_TAINTS) | TAINT_DECODED);
}

bool pg_is_throwaway_address(value address) {
    address = after(address, STARTS(address, "sqlite:///") ? 10 : 0);
    return IS(address, ":memory:") || STARTS(address, "file::memory:") ||
           IS(address, "sqlite://") || STARTS(address, "/tmp/");
}

static object connected(script *s, value address) {
    if (pg_is_throwaway_address(address)) {
        s->has_throwaway_database = true;
        return unknown_object(0);
    }
    s->has_other_database = s->has_lasting_database = true;
    return object_of_type(TYPE_DATABASE, 0);
}

static object connected_file(script *s, const item *arguments) {
    object path = arguments ? pg_script_argument(arguments, 0) : text_object(LITERAL(":memory:"));
    if (!begins_known(path.text) || IS(path.text, ":memory:") || STARTS(path.text, "file:"))
        return connected(s, path.text);
    object folder = variable(s, LITERAL("PWD"));
    item *older = s->sqlite_files, **first = &s->sqlite_files;
    pg_script_append(s, &first, pg_script_apply(s, DO_RESOLVE_PATH, folder, path))->next = older;
    s->has_lasting_database = true;
    return object_of_type(TYPE_DATABASE, 0);
}

static object library_object(script *s, pg_script_type type) {
    s->has_other_database |= type == TYPE_DATABASE;
    if (type == TYPE_SOCKET) {
        s->has_socket = true;
        return object_of_type(type, FROM_SOCKET);
    }
    return object_of_type(type, type == TYPE_ENVIRONMENT ? TAINT_ENVIRONMENT : 0);
}

static object constant(script *s, pg_meaning meaning) {
    switch (meaning.action) {
    case IS_OBJECT:
        return library_object(s, meaning.detail);
    case IS_ARGUMENTS:
    case IS_ARGV:
        return arguments_of_script(s, meaning.action == IS_ARGV);
    case IS_HOME:
        return variable(s, LITERAL("HOME"));
    case IS_HOME_PATH:
        return with_type(variable(s, LITERAL("HOME")), TYPE_PATH);
    case IS_CWD:
        return variable(s, LITERAL("PWD"));
    case IS_CWD_PATH:
        return with_type(variable(s, LITERAL("PWD")), TYPE_PATH);
    case IS_SCRATCH:
        return text_object(LITERAL("/tmp"));
    case IS_TEMP_PATH:
        return text_object(LITERAL("/tmp/tmp\xfe"));
    case IS_INPUT:
        return from_shell(pg_standard_input(s->judge));
    case IS_INTERPRETER:
        return text_object(s->language == LANGUAGE_PYTHON ? LITERAL("python") : LITERAL("node"));
    case IS_ENV_FILE:
        return object_of_type(TYPE_ENVIRONMENT, TAINT_ENVIRONMENT | TAINT_SECRET);
    case IS_WRITE_MODE:
        return text_object(LITERAL("w"));
    default:
        return unknown_object(0);
    }
}

static object compute(script *s, pg_meaning meaning, item *arguments) {
    pg_action action = meaning.action;
    if (pg_kind_of_action(action) == ACTION_VALUE)
        return constant(s, meaning);
    if (pg_kind_of_action(action) == ACTION_JUDGED)
        return pg_script_perform(s, meaning, arguments);
    if (arguments == NULL && action != DO_MAKE_PATH && action != DO_CONNECT &&
        action != DO_CONNECT_FILE && action != DO_LIST_NAMES)
        return unknown_object(0);
    object first = pg_script_argument(arguments, 0), second = pg_script_argument(arguments, 1);
    switch (meaning.action) {
    case DO_SERIALIZE:
        return unknown_object(first.text.flags & ALL_TAINTS);
    case DO_LIST:
        return first.type == TYPE_ENVIRONMENT ? unknown_object(0) : first;
    case DO_PAIRS:
        return pairs_of(s, first);
    case DO_CONCATENATE:
        return concatenated(s, first, second);
    case DO_FORMAT:
        return formatted(s, first.text, arguments->next);
    case DO_SPLIT:
        return split(s, arguments);
    case DO_JOIN:
        return join(s, arguments);
    case DO_GET:
        return indexed(s, first, second.text);
    case DO_JOIN_PATH:
    case DO_RESOLVE_PATH:
        return joined_path(s, arguments, action == DO_RESOLVE_PATH);
    case DO_MAKE_PATH:
        return with_type(joined_path(s, arguments, true), TYPE_PATH);
    case DO_EXPAND_HOME:
        return expanded(s, first);
    case DO_PARENT:
        return with_type(parent_of(s, first), TYPE_PATH);
    case DO_DIRNAME:
        return parent_of(s, first);
    case DO_SIBLING:
        return with_type(joined(s, parent_of(s, first), LITERAL("/"), second), TYPE_PATH);
    case DO_GLOB:
        return matches_of(s, s->language == LANGUAGE_PERL ? expanded(s, first) : first);
    case DO_GLOB_BELOW:
    case DO_GLOB_DEEP:
        return matches_below(s, arguments, action == DO_GLOB_DEEP);
    case DO_LIST_NAMES:
        return names_in(s, arguments);
    case DO_GETENV:
        return pg_script_either(s, variable(s, first.text), second);
    case DO_WALK: /* it yields the folder first, and then the names in it */
        return list_of(s, list_of(s, first));
    case DO_APPEND:
    case DO_EXTEND:
        extend(s, first.type == TYPE_LIST ? first.items : NULL, &second, action == DO_EXTEND);
        return first;
    case DO_DECODE:
    case DO_DECODE_NAMED:
        return decoded(first, second.text, action == DO_DECODE_NAMED);
    case DO_IMPORT:
        return imported(s, first.text);
    case DO_INCLUDE:
        s->included = first.type;
        return first;
    case DO_EACH:
        return call_on_each(s, first, second);
    case DO_CONNECT:
        return connected(s, first.text);
    case DO_CONNECT_FILE:
        return connected_file(s, arguments);
    default:
        return first;
    }
}

/* A choice holds no choice, so that work on one stays in proportion to its length. */
static void add_alternative(script *s, object *choice, item ***tail, object alternative) {
    pg_script_spend(s, 2);
    choice->text.flags |= alternative.text.flags & ALL_TAINTS;
    pg_script_append(s, tail, alternative.type == TYPE_CHOICE ? unknown_object(0) : alternative);
}

object pg_script_either(script *s, object first, object second) {
    if (!is_text_or_path(first.type) || !is_text_or_path(second.type))
        return first;
    object choice = object_of_type(TYPE_CHOICE, 0);
    item **tail = &choice.items;
    add_alternative(s, &choice, &tail, first);
    add_alternative(s, &choice, &tail, second);
    return choice;
}

/* The call is made for each alternative of the first argument that is a choice. */
object pg_script_call(script *s, pg_meaning meaning, item *arguments) {
    item *varied = meaning.action == DO_PRINT ? NULL : arguments;
    size_t count = 0;
    for (; varied != NULL && varied->object.type != TYPE_CHOICE; varied = varied->next)
        count++;
    if (varied == NULL)
        return compute(s, meaning, arguments);
    for (const item *rest = varied; rest != NULL; rest = rest->next)
        count++;
    object choice = varied->object, results = object_of_type(TYPE_CHOICE, 0);
    item **tail = &results.items;
    for (const item *alternative = choice.items; alternative; alternative = alternative->next) {
        pg_script_spend(s, count);
        varied->object = alternative->object;
        add_alternative(s, &results, &tail, compute(s, meaning, arguments));
    }
    varied->object = choice;
    return results;
}

object pg_script_apply(script *s, pg_action action, object first, object second) {
    item last = {.object = second, .key = EMPTY_VALUE};
    item arguments = {.object = first, .key = EMPTY_VALUE, .next = &last};
    return pg_script_call(s, (pg_meaning){.action = action}, &arguments);
}

/* "parent" is no function, and without an owner it is unknown. */
static object object_meant(script *s, pg_meaning meaning) {
    if (pg_kind_of_action(meaning.action) == ACTION_VALUE || meaning.action == DO_PARENT)
        return constant(s, meaning);
    object function = object_of_type(TYPE_FUNCTION, 0);
    function.meaning = meaning;
    return function;
}

object pg_script_element(script *s, object collection) {
    if (collection.type == TYPE_DATABASE || collection.type == TYPE_SOCKET ||
        (s->language == LANGUAGE_PERL && collection.type == TYPE_TEXT))
        return collection;
    pg_meaning meaning;
    if (is_module(collection.type) &&
        pg_library_find(s->judge, collection.type, LITERAL(PG_MEMBER_ELEMENT), &meaning))
        return meaning.action == IS_SELF ? collection : object_meant(s, meaning);
    if (collection.type != TYPE_LIST || collection.items == NULL)
        return unknown_object(collection.text.flags & LASTING_TAINTS);
    object choice = object_of_type(TYPE_CHOICE, 0);
    item **tail = &choice.items;
    for (const item *at = collection.items; at != NULL; at = at->next)
        add_alternative(s, &choice, &tail, at->key.length > 0 ? text_object(at->key) : at->object);
    return choice.items->next != NULL ? choice : choice.items->object;
}

/* Node has most functions twice, and a library lists them without the ending "Sync". */
static bool find_member(script *s, pg_script_type owner, value name, pg_meaning *meaning) {
    if (pg_library_find(s->judge, owner, name, meaning))
        return true;
    uint32_t stem = name.length > strlen("Sync") ? name.length - (uint32_t)strlen("Sync") : 0;
    return IS(after(name, stem), "Sync") &&
           pg_library_find(s->judge, owner, slice(name, 0, stem), meaning);
}

object pg_script_named(script *s, pg_script_type owner, value name, bool *found) {
    pg_meaning meaning;
    *found = find_member(s, owner, name, &meaning);
    return *found ? object_meant(s, meaning) : unknown_object(0);
}

object pg_script_member(script *s, const object *owner, value name) {
    pg_script_type type = owner->type == TYPE_CHOICE ? owner->items->object.type : owner->type;
    pg_meaning meaning;
    if (find_member(s, type == TYPE_CHILD ? TYPE_SOCKET : type, name, &meaning)) {
        if (meaning.action == DO_PARENT)
            return pg_script_apply(s, DO_PARENT, *owner, *owner);
        return meaning.action == IS_SELF ? *owner : object_meant(s, meaning);
    }
    if (type == TYPE_DATABASE || type == TYPE_CHILD)
        return *owner;
    if (type == TYPE_ENVIRONMENT || owner->type == TYPE_LIST)
        return indexed(s, *owner, name);
    return unknown_object(type == TYPE_SOCKET ? 0 : owner->text.flags & LASTING_TAINTS);
}
