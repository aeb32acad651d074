/* Reads the expressions of a script, evaluating them on the way; see script.h.
 *
 * There are no statements and no syntax errors: code is a run of expressions, and a token that
 * fits none is skipped. Operators apply left to right, which is right for joining texts. */
#include "judge/readers/languages.h"
#include "judge/readers/script.h"

#define WORK_PER_BYTE 16
#define WORK_FOR_ANY_SCRIPT ((size_t)256 << 10)

void pg_script_advance(script *s) {
    script_lexer *lexer = &s->lexer;
    lexer->starts_line = lexer->spaced = false;
    lexer->token = s->language == LANGUAGE_PYTHON       ? pg_lex_python(lexer)
                   : s->language == LANGUAGE_JAVASCRIPT ? pg_lex_javascript(lexer)
                   : s->language == LANGUAGE_RUBY       ? pg_lex_ruby(lexer)
                                                        : pg_lex_perl(lexer);
}

void pg_script_descend(script *s) {
    if (++s->depth > PG_MAX_NESTING)
        pg_stop_at_limit(s->judge, "The inline script is nested more than 64 levels deep.");
}

void pg_script_spend(script *s, size_t work) {
    if (work > s->allowance)
        pg_stop_at_limit(s->judge, "The inline script's values come to over 16 times its size.");
    s->allowance -= work;
}

static bool at_operand(const script *s) {
    return class_of(s->lexer.token) == CLASS_WHOLE_OPERAND ||
           class_of(s->lexer.token) == CLASS_OPENING;
}

static bool at_operator(const script *s) {
    return class_of(s->lexer.token) == CLASS_OPERATOR;
}

static bool at_keyword(const script *s) {
    return class_of(s->lexer.token) == CLASS_KEYWORD;
}

static bool at_items_end(const script *s) {
    return s->lexer.token == TOKEN_CLOSE || s->lexer.token == TOKEN_END;
}

static bool calls_without_parentheses(const script *s) {
    return s->language == LANGUAGE_RUBY || s->language == LANGUAGE_PERL;
}

/* Reads one expression, or skips one token. */
static void read_anything(script *s) {
    if (at_operand(s) || at_keyword(s)) {
        item ignored;
        pg_script_expression(s, &ignored);
    } else {
        pg_script_advance(s);
    }
}

/* key=value, key: value and key => value. */
static void read_item(script *s, item *result, bool is_call) {
    value key = EMPTY_VALUE;
    if (is_call && s->language == LANGUAGE_PYTHON && s->lexer.token == TOKEN_NAME &&
        s->lexer.cursor[0] == '=' && s->lexer.cursor[1] != '=') {
        key = token_text(s);
        pg_script_advance(s);
        pg_script_advance(s);
    }
    pg_script_expression(s, result);
    if (accept(s, TOKEN_COLON)) {
        bool is_label = result->name.length > 0 && s->language != LANGUAGE_PYTHON;
        key = is_label ? result->name : result->object.text;
        pg_script_expression(s, result);
    }
    result->key = key;
}

/* [remove(f) for f in files] binds f after its use, so the head is read once more. */
static void reread_head(script *s, const script_lexer *head, item *result) {
    if (s->rereading)
        return;
    script_lexer end = s->lexer;
    s->lexer = *head;
    s->rereading = true;
    read_item(s, result, false);
    s->rereading = false;
    s->lexer = end;
}

object pg_script_items(script *s, bool is_call) {
    object list = object_of_type(TYPE_LIST, 0);
    item **tail = &list.items;
    s->brackets++;
    while (!at_items_end(s)) {
        script_lexer head = s->lexer;
        item *element = pg_take(s->judge, sizeof *element);
        read_item(s, element, is_call);
        bool is_comprehension = s->lexer.token == TOKEN_FOR && s->language == LANGUAGE_PYTHON;
        while (!at_items_end(s) && !accept(s, TOKEN_COMMA))
            read_anything(s);
        if (is_comprehension)
            reread_head(s, &head, element);
        list.text.flags |= carried_taints(element);
        element->next = NULL;
        *tail = element;
        tail = &element->next;
    }
    s->brackets--;
    return list;
}

object pg_script_bracketed(script *s, bool is_call) {
    pg_script_advance(s);
    object list = pg_script_items(s, is_call);
    accept(s, TOKEN_CLOSE);
    return list;
}

object pg_script_comma_list(script *s) {
    object list = object_of_type(TYPE_LIST, 0);
    item **tail = &list.items;
    do {
        item *element = pg_script_append(s, &tail, list);
        read_item(s, element, false);
        list.text.flags |= carried_taints(element);
    } while (accept(s, TOKEN_COMMA));
    return list;
}

static object call_routine(script *s, const object *routine, const item *arguments) {
    for (size_t i = 0; i < FOLLOWED_PARAMETERS; i++)
        if (routine->roles[i] != ROLE_FLAG)
            pg_script_use(s, (pg_role)routine->roles[i], pg_script_argument(arguments, i));
    return unknown_object(pg_script_taints(arguments) & LASTING_TAINTS);
}

/* `receiver` is NULL unless it is the function's first argument. */
static object call(script *s, const object *callee, const object *receiver, object arguments) {
    if (callee->type == TYPE_FUNCTION) {
        item first = {.key = EMPTY_VALUE, .next = arguments.items};
        if (receiver != NULL)
            first.object = *receiver;
        return pg_script_call(s, callee->meaning, receiver != NULL ? &first : arguments.items);
    }
    if (callee->type == TYPE_ROUTINE)
        return call_routine(s, callee, arguments.items);
    pg_meaning meaning;
    if (is_module(callee->type) && arguments.items != NULL && /* axios(url), https.request(url) */
        pg_library_find(s->judge, callee->type, LITERAL(PG_MEMBER_CALL), &meaning))
        return meaning.action == IS_SELF ? *callee : pg_script_call(s, meaning, arguments.items);
    if (callee->type != TYPE_TEXT || begins_known(callee->text))
        return *callee;
    return unknown_object((callee->text.flags | arguments.text.flags) & LASTING_TAINTS);
}

static object read_arguments(script *s, const object *callee, const object *owner) {
    object response = unknown_object(TAINT_DOWNLOADED);
    bool is_request = callee->type == TYPE_FUNCTION && callee->meaning.action == DO_REQUEST;
    const object *outer = s->receiver;
    s->receiver = is_request ? &response : owner;
    const char *opening = s->lexer.start;
    object arguments = pg_script_bracketed(s, true);
    pg_note_place(s->judge, opening);
    s->receiver = outer;
    return arguments;
}

static object read_bare_arguments(script *s) {
    pg_note_place(s->judge, s->lexer.start);
    bool continues = s->language == LANGUAGE_PERL || !s->lexer.starts_line;
    if (!continues || !at_operand(s) || s->lexer.token == TOKEN_BRACE)
        return object_of_type(TYPE_LIST, 0);
    return pg_script_comma_list(s);
}

/* Whether a member that is called gets its owner as the first argument. */
static bool is_receiver(pg_script_type type) {
    return has_methods(type) || type == TYPE_CHOICE || type == TYPE_CHILD;
}

/* Such a method does the same whatever its owner is. */
static bool is_about_rows(const object *callee) {
    return callee->type == TYPE_FUNCTION &&
           (callee->meaning.action == DO_SQL || callee->meaning.action == DO_RAISE_UNFILTERED);
}

/* After the name of `callee`, which is a member of `owner` unless that is NULL. */
static object read_call(script *s, object callee, const object *owner) {
    const object *receiver = NULL;
    if (owner != NULL && is_receiver(owner->type) && !is_about_rows(&callee))
        receiver = owner;
    bool is_unknown_client = owner && owner->type != TYPE_DATABASE && owner->type != TYPE_ALL_ROWS;
    if (s->lexer.token == TOKEN_PARENTHESIS && !s->lexer.starts_line) {
        object arguments = read_arguments(s, &callee, owner);
        s->is_unknown_client = is_unknown_client;
        return call(s, &callee, receiver, arguments);
    }
    s->is_unknown_client = is_unknown_client;
    if (callee.type != TYPE_FUNCTION && callee.type != TYPE_ROUTINE)
        return callee;
    bool is_tagged_template = s->lexer.token == TOKEN_QUOTE && !s->lexer.spaced;
    bool names_class = s->lexer.token == TOKEN_DOT && owner == NULL;
    if (is_tagged_template ||
        (calls_without_parentheses(s) && !names_class && s->lexer.token != TOKEN_COLON))
        return call(s, &callee, receiver, read_bare_arguments(s));
    return callee;
}

/* In Perl's $ENV{HOME} a bare name is a string. A slice is unknown. */
static object read_index(script *s, object indexed) {
    bool is_hash = s->lexer.token == TOKEN_BRACE;
    const item *index = pg_script_bracketed(s, false).items;
    if (index == NULL || index->key.length > 0)
        return unknown_object(indexed.text.flags & LASTING_TAINTS);
    bool is_bare = is_hash && index->name.length > 0 && !(index->name.flags & HAS_SIGIL);
    return pg_script_apply(s, DO_GET, indexed, is_bare ? text_object(index->name) : index->object);
}

static bool at_index(const script *s) {
    if (s->lexer.token == TOKEN_BRACE)
        return s->language == LANGUAGE_PERL && !s->lexer.spaced;
    return s->lexer.token == TOKEN_BRACKET && !s->lexer.spaced;
}

static object read_member(script *s, object owner) {
    if (s->lexer.token != TOKEN_NAME)
        return owner;
    value name = token_text(s);
    pg_script_advance(s);
    object result = read_call(s, pg_script_member(s, &owner, name), &owner);
    if (s->language == LANGUAGE_RUBY)
        pg_script_block_parameters(s, has_methods(owner.type) ? &owner : &result);
    return result;
}

static void read_suffixes(script *s, item *result) {
    for (;; result->name = EMPTY_VALUE) {
        if (accept(s, TOKEN_DOT))
            result->object = read_member(s, result->object);
        else if (at_index(s))
            result->object = read_index(s, result->object);
        else if (s->lexer.token == TOKEN_PARENTHESIS && !s->lexer.spaced)
            result->object = read_call(s, result->object, NULL);
        else
            return;
    }
}

static object read_arrow_function(script *s, const item *parameters) {
    object routine = pg_script_parameters(s, parameters);
    item body;
    pg_script_expression(s, &body);
    return routine;
}

static void read_name(script *s, item *result) {
    result->name = token_text(s);
    result->name.flags = s->lexer.token == TOKEN_VARIABLE ? HAS_SIGIL : 0;
    pg_script_advance(s);
    if (accept(s, TOKEN_ARROW)) {
        item parameter = {.name = result->name, .key = EMPTY_VALUE};
        result->object = read_arrow_function(s, &parameter);
    } else if (s->lexer.token != TOKEN_ASSIGN) {
        const char *before = s->lexer.cursor;
        result->object = pg_script_lookup(s, result->name);
        if (!(result->name.flags & HAS_SIGIL))
            result->object = read_call(s, result->object, NULL);
        if (s->lexer.cursor != before)
            result->name = EMPTY_VALUE;
    }
}

static object read_parenthesized(script *s) {
    object list = pg_script_bracketed(s, false);
    if (accept(s, TOKEN_ARROW))
        return read_arrow_function(s, list.items);
    return list.items != NULL && list.items->next == NULL ? list.items->object : list;
}

/* Python joins strings that stand side by side. */
static object read_strings(script *s) {
    object text = pg_script_string(s);
    while (s->language == LANGUAGE_PYTHON && s->lexer.token == TOKEN_QUOTE &&
           (!s->lexer.starts_line || s->brackets > 0))
        text = pg_script_apply(s, DO_CONCATENATE, text, pg_script_string(s));
    if (pg_has_deleting_mutation(text.text))
        text.text.flags |= TAINT_DELETING_MUTATION;
    return text;
}

static void read_plain_operand(script *s, item *result) {
    result->name = EMPTY_VALUE;
    result->object = unknown_object(0);
    switch (s->lexer.token) {
    case TOKEN_NAME:
    case TOKEN_VARIABLE:
        read_name(s, result);
        break;
    case TOKEN_WORD:
        result->object = text_object(token_text(s));
        pg_script_advance(s);
        break;
    case TOKEN_INPUT:
        result->object = pg_script_call(s, (pg_meaning){.action = IS_INPUT}, NULL);
        pg_script_advance(s);
        break;
    case TOKEN_UNKNOWN:
        pg_script_advance(s);
        break;
    case TOKEN_QUOTE:
        result->object = read_strings(s);
        break;
    case TOKEN_PARENTHESIS:
        result->object = read_parenthesized(s);
        break;
    case TOKEN_BRACKET:
    case TOKEN_BRACE:
        result->object = pg_script_bracketed(s, false);
        break;
    default:
        if (!at_keyword(s))
            return;
        result->object = pg_script_keyword(s);
        if (result->object.type == TYPE_TEXT)
            return;
    }
    read_suffixes(s, result);
}

/* Of the prefixes only a negation matters: others spread a list or refer to it. */
void pg_script_operand(script *s, item *result) {
    bool negated = false;
    for (; at_operator(s); pg_script_advance(s))
        negated |= *s->lexer.start == '!';
    read_plain_operand(s, result);
    if (negated)
        result->object = unknown_object(0);
}

static object operate(script *s, script_token sign, object left, object right) {
    pg_script_type type = left.type == TYPE_CHOICE ? left.items->object.type : left.type;
    if (type == TYPE_PATH && (sign == TOKEN_SLASH || sign == TOKEN_CONCATENATE))
        return pg_script_apply(s, DO_MAKE_PATH, left, right);
    if (sign == TOKEN_CONCATENATE)
        return pg_script_apply(s, DO_CONCATENATE, left, right);
    if (sign == TOKEN_PERCENT && begins_known(left.text))
        return pg_script_apply(s, DO_FORMAT, left, right);
    if (sign == TOKEN_OR)
        return pg_script_either(s, left, right);
    if (sign == TOKEN_BAR) /* O_WRONLY | O_TRUNC */
        return left;
    return unknown_object((left.text.flags | right.text.flags) & LASTING_TAINTS);
}

static void read_operations(script *s, item *result) {
    pg_script_operand(s, result);
    while (at_operator(s)) {
        script_token operation = s->lexer.token;
        item right;
        pg_script_operand(s, &right);
        result->object = operate(s, operation, result->object, right.object);
        result->name = EMPTY_VALUE;
    }
}

/* a if test else b, and test ? a : b. All before the if or the ? has been read. */
static object read_conditional(script *s, object before) {
    item middle, last;
    bool is_python = s->language == LANGUAGE_PYTHON;
    pg_script_advance(s);
    pg_script_expression(s, &middle);
    if (!accept(s, is_python ? TOKEN_ELSE : TOKEN_COLON))
        return is_python ? before : middle.object;
    pg_script_expression(s, &last);
    return pg_script_either(s, is_python ? before : middle.object, last.object);
}

void pg_script_expression(script *s, item *result) {
    pg_script_descend(s);
    read_operations(s, result);
    script_token token = s->lexer.token;
    if (token == TOKEN_ASSIGN || token == TOKEN_APPEND || token == TOKEN_OF) {
        item right;
        pg_script_advance(s);
        pg_script_expression(s, &right);
        if (token == TOKEN_APPEND)
            right.object = pg_script_apply(s, DO_CONCATENATE, result->object, right.object);
        else if (token == TOKEN_OF)
            right.object = pg_script_element(s, right.object);
        pg_script_assign(s, result, right.object);
        result->object = right.object;
    } else if (token == TOKEN_IF && (!s->lexer.starts_line || s->brackets > 0)) {
        result->object = read_conditional(s, result->object);
        result->name = EMPTY_VALUE;
    } else if (accept(s, TOKEN_AS) && s->lexer.token == TOKEN_NAME) {
        pg_script_bind(s, token_text(s), result->object);
        pg_script_advance(s);
        result->name = EMPTY_VALUE;
    }
    s->depth--;
}

/* a, b = x, y. The first target has been read. */
static void read_multiple_assignment(script *s, item *first) {
    item targets = {.object = object_of_type(TYPE_LIST, 0), .name = EMPTY_VALUE};
    item **tail = &first->next;
    targets.object.items = first;
    while (accept(s, TOKEN_COMMA) && s->lexer.token == TOKEN_NAME)
        pg_script_operand(s, pg_script_append(s, &tail, targets.object));
    if (accept(s, TOKEN_ASSIGN)) {
        object values = pg_script_comma_list(s);
        pg_script_assign(s, &targets, values.items->next != NULL ? values : values.items->object);
    }
}

/* name: type = value. The name has been read. */
static void read_annotated_assignment(script *s, const item *target) {
    item other;
    pg_script_advance(s);
    read_operations(s, &other);
    if (accept(s, TOKEN_ASSIGN)) {
        pg_script_expression(s, &other);
        pg_script_assign(s, target, other.object);
    }
}

static void read_statement(script *s) {
    pg_note_place(s->judge, s->lexer.start);
    if (s->lexer.token != TOKEN_NAME) {
        read_anything(s);
        return;
    }
    bool starts_line = s->lexer.starts_line;
    item first = {.key = EMPTY_VALUE};
    pg_script_expression(s, &first);
    if (first.name.length == 0)
        return;
    if (s->lexer.token == TOKEN_COMMA && s->language != LANGUAGE_JAVASCRIPT)
        read_multiple_assignment(s, &first);
    else if (s->lexer.token == TOKEN_COLON && starts_line)
        read_annotated_assignment(s, &first);
}

void pg_script_evaluate(script *s, value code) {
    assert(code.text[code.length] == '\0');
    script_lexer outer = s->lexer;
    s->lexer = (script_lexer){.cursor = code.text};
    pg_script_advance(s);
    s->lexer.starts_line = true;
    while (s->lexer.token != TOKEN_END)
        read_statement(s);
    s->lexer = outer;
}

/* The names by which a file finds itself. */
static void bind_own_path(script *s, value path) {
    pg_script_bind(s, LITERAL("__file__"), text_object(path));
    pg_script_bind(s, LITERAL("__FILE__"), text_object(path));
    pg_script_bind(s, LITERAL("__filename"), text_object(path));
    pg_script_bind(s, LITERAL("__dir__"), text_object(pg_dirname(path)));
    pg_script_bind(s, LITERAL("__dirname"), text_object(pg_dirname(path)));
}

void pg_read_script(judge *j, pg_language language, value code, const value *arguments,
                    size_t count) {
    script s = {.judge = j,
                .language = language == LANGUAGE_MONGO ? LANGUAGE_JAVASCRIPT : language,
                .allowance = WORK_FOR_ANY_SCRIPT + (size_t)code.length * WORK_PER_BYTE,
                .unsearched = code.text,
                .arguments = arguments,
                .argument_count = count,
                .bucket_count = 8 + code.length / 64,
                .included = TYPE_BULK};
    s.globals = language == LANGUAGE_PYTHON ? TYPE_PYTHON
                : language == LANGUAGE_RUBY ? TYPE_RUBY
                : language == LANGUAGE_PERL ? TYPE_PERL
                                            : TYPE_JAVASCRIPT;
    if (language == LANGUAGE_MONGO) {
        pg_script_bind(&s, LITERAL("db"), object_of_type(TYPE_DATABASE, 0));
        pg_script_bind(&s, LITERAL("connect"), object_of_type(TYPE_DATABASE, 0));
        pg_script_bind(&s, LITERAL("Mongo"), object_of_type(TYPE_DATABASE, 0));
    }
    if (pg_code_path(j, code).length)
        bind_own_path(&s, pg_code_path(j, code));
    pg_script_evaluate(&s, code);
    if (s.changes_unknown_file)
        pg_save_edits(j);
    assert(s.depth == 0 && s.brackets == 0);
}
