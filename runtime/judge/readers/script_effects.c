/* The calls of a script that touch files, start programs, send data or run more code. They reach
 * the judge as the same effects and commands that a shell line has. */
#include "judge/readers/languages.h"
#include "judge/readers/script.h"

static void spawn(script *s, const item *arguments, bool drops_second_word);

static void judge_origin(script *s, value code) {
    if (code.flags & FROM_SOCKET)
        pg_raise(s->judge, FINDING_SOCKET_SHELL);
    if (code.flags & (TAINT_DOWNLOADED | TAINT_DECODED))
        pg_judge_origin(s->judge, code.flags & TAINTS);
}

static void run_shell(script *s, value command) {
    command = pg_trim(command);
    command.flags &= ~(unsigned)VALUE_PATTERN;
    if (begins_known(command))
        pg_judge_argument(s->judge, ROLE_SHELL, pg_as_value(command));
    else
        judge_origin(s, command);
}

static void use_text(script *s, pg_role role, value text) {
    pg_script_spend(s, text.length + 1);
    s->changes_unknown_file |=
        (role == ROLE_WRITE || role == ROLE_DELETE) && is_unknown_byte(byte_at(text, 0));
    if (role == ROLE_DELETE && (text.flags & EVERY_ENTRY) && last_byte(text) == PG_UNKNOWN_NAME)
        text = pg_concat(s->judge, slice(text, 0, text.length - 1),
                         with_flags(LITERAL("*"), VALUE_PATTERN));
    if (role == ROLE_SHELL || role == ROLE_COMMAND)
        run_shell(s, text);
    else if (role == ROLE_CHDIR) /* an unknown folder is taken to lie below this one */
        pg_judge_argument(s->judge, role, begins_known(text) ? pg_as_value(text) : UNKNOWN_NAME);
    else
        pg_judge_named_file(s->judge, role, text);
}

/* ROLE_COMMAND takes a shell string or a list of words; the other roles take each of a list. */
void pg_script_use(script *s, pg_role role, object used) {
    if (used.type == TYPE_PARAMETER) {
        if (*used.roles == ROLE_FLAG || *used.roles == ROLE_READ)
            *used.roles = (uint8_t)role;
    } else if (used.type == TYPE_LIST && role == ROLE_COMMAND) {
        item words = {.object = used, .key = EMPTY_VALUE};
        spawn(s, &words, false);
    } else if (used.type == TYPE_LIST || used.type == TYPE_CHOICE) {
        for (const item *element = used.items; element != NULL; element = element->next)
            if (element->key.length == 0)
                use_text(s, role, element->object.text);
    } else {
        use_text(s, role, used.text);
    }
}

static void use_all(script *s, pg_role role, const item *arguments) {
    for (; arguments != NULL; arguments = arguments->next)
        if (arguments->key.length == 0)
            pg_script_use(s, role, arguments->object);
}

static bool is_options(const object *argument) {
    return argument->type == TYPE_LIST && argument->items != NULL &&
           argument->items->key.length > 0;
}

/* A keyword argument, or a key of an argument that holds options. */
static const object *option(script *s, const item *arguments, value key) {
    const object *found = pg_script_keyed(arguments, key);
    for (; found == NULL && arguments != NULL; arguments = arguments->next) {
        if (!is_options(&arguments->object) || arguments->key.length > 0)
            continue;
        for (const item *entry = arguments->object.items; entry != NULL; entry = entry->next)
            pg_script_spend(s, 1);
        found = pg_script_keyed(arguments->object.items, key);
    }
    return found;
}

/* A list may hold a list that was spread into it: ["git", *options]. */
static size_t append_words(script *s, item ***tail, const object *argument, unsigned levels) {
    pg_script_spend(s, 1);
    if (is_options(argument) || argument->type == TYPE_ROUTINE)
        return 0;
    if (argument->type != TYPE_LIST || levels == 0) {
        pg_script_append(s, tail, *argument);
        return 1;
    }
    size_t count = 0;
    for (const item *word = argument->items; word != NULL; word = word->next)
        count += append_words(s, tail, &word->object, levels - 1);
    return count;
}

static void judge_words(script *s, const value *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        pg_script_spend(s, words[i].length + 1);
    if (begins_known(words[0]))
        pg_judge_words(s->judge, words, count);
}

/* The program is judged once for each alternative of the last word that is a choice. */
static void run_words(script *s, const item *list, size_t count) {
    value *words = pg_take(s->judge, count * sizeof *words), *varied = NULL;
    const item *alternatives = NULL;
    judge_origin(s, list->object.text);
    for (value *word = words; list != NULL; list = list->next, word++) {
        *word = pg_as_value(list->object.text);
        if (list->object.type == TYPE_CHOICE) {
            varied = word;
            alternatives = list->object.items;
        }
    }
    if (varied == NULL)
        judge_words(s, words, count);
    for (; alternatives != NULL; alternatives = alternatives->next) {
        *varied = pg_as_value(alternatives->object.text);
        judge_words(s, words, count);
    }
}

/* One string is a shell command, with or without shell=True. Anything more is a list of words. */
static void spawn(script *s, const item *arguments, bool drops_second_word) {
    item *words = NULL, **tail = &words;
    size_t count = 0;
    for (const item *argument = arguments; argument != NULL; argument = argument->next)
        if (argument->key.length == 0)
            count += append_words(s, &tail, &argument->object, 2);
    const object *more = option(s, arguments, LITERAL("args"));
    if (more != NULL)
        count += append_words(s, &tail, more, 2);
    if (drops_second_word && count > 1) {
        words->next = words->next->next;
        count--;
    }
    if (count == 1)
        pg_script_use(s, words->object.type == TYPE_LIST ? ROLE_SHELL : ROLE_COMMAND,
                      words->object);
    else if (count > 1)
        run_words(s, words, count);
}

static object spawn_in_folder(script *s, const item *arguments, bool drops_second_word) {
    if (pg_script_taints(arguments) & FROM_SOCKET)
        pg_raise(s->judge, FINDING_SOCKET_SHELL);
    const object *folder = option(s, arguments, LITERAL("cwd"));
    if (folder == NULL)
        folder = option(s, arguments, LITERAL("chdir"));
    value before = folder != NULL ? pg_variable(s->judge, LITERAL("PWD")) : EMPTY_VALUE;
    if (folder != NULL)
        use_text(s, ROLE_CHDIR, folder->text);
    spawn(s, arguments, drops_second_word);
    if (folder != NULL)
        pg_judge_argument(s->judge, ROLE_CHDIR, before);
    return object_of_type(TYPE_CHILD, 0);
}

/* Secrets in the body are judged as if the URL carried them, so that its host counts. */
static object request(script *s, const item *arguments) {
    value url = pg_script_argument(arguments, 0).text;
    const object *method = option(s, arguments, LITERAL("method"));
    bool mutates = (pg_script_taints(arguments) & TAINT_DELETING_MUTATION) ||
                   (method != NULL && pg_glob(LITERAL("delete"), method->text, true));
    unsigned sent = 0;
    for (; arguments != NULL; arguments = arguments->next)
        sent |= carried_taints(arguments) & (TAINT_SECRET | TAINT_ENVIRONMENT);
    pg_script_spend(s, url.length);
    if (mutates && begins_known(url) && !pg_is_local_url(url))
        pg_raise(s->judge, FINDING_DELETING_MUTATION);
    if (sent & ~url.flags)
        url = with_flags(pg_concat(s->judge, url, LITERAL("/?\xff")), sent);
    if (begins_known(url) || sent != 0)
        pg_judge_argument(s->judge, ROLE_URL, pg_as_value(url));
    return unknown_object(TAINT_DOWNLOADED);
}

/* What reading the file gives: nothing known, unless it is standard input. */
static object contents_of(script *s, value path) {
    if (IS(path, "0") || IS(path, "/dev/stdin"))
        return pg_script_call(s, (pg_meaning){.action = IS_INPUT}, NULL);
    return unknown_object(0);
}

static object use_in_roles(script *s, pg_meaning meaning, const item *arguments) {
    const uint8_t *roles = pg_library_roles(s->judge, meaning.detail);
    const item *rest = arguments;
    for (size_t i = 0; roles[i] != ROLE_FLAG; i++) {
        bool repeats = meaning.action == DO_USE_REPEATED && roles[i + 1] == ROLE_FLAG;
        if (roles[i] != ROLE_TEXT && repeats)
            use_all(s, (pg_role)roles[i], rest);
        else if (roles[i] != ROLE_TEXT)
            pg_script_use(s, (pg_role)roles[i], pg_script_argument(arguments, i));
        rest = rest != NULL ? rest->next : NULL;
    }
    bool takes_one = meaning.action == DO_USE && roles[1] == ROLE_FLAG;
    return takes_one ? contents_of(s, pg_script_argument(arguments, 0).text) : unknown_object(0);
}

static object open_file(script *s, const item *arguments) {
    object path = pg_script_argument(arguments, 0);
    value mode = pg_script_argument(arguments, 1).text;
    if (s->language == LANGUAGE_RUBY && STARTS(path.text, "|")) {
        use_text(s, ROLE_SHELL, after(path.text, 1));
        return unknown_object(0);
    }
    if (STARTS(path.text, "http://") || STARTS(path.text, "https://"))
        return request(s, arguments);
    bool reads = mode.length == 0 || mode.length > 16 || !strchr("wax", mode.text[0]);
    if (reads)
        pg_script_use(s, ROLE_READ, path);
    if (!reads || (mode.length <= 16 && has_byte(mode, '+')))
        pg_script_use(s, ROLE_WRITE, path);
    return contents_of(s, path.text);
}

/* open(F, ">", $path) and open(F, "-|", @words); or, in one string, ">path" and "command |". */
static void open_perl_file(script *s, const item *arguments) {
    if (arguments == NULL || arguments->next == NULL)
        return;
    value mode = pg_trim(arguments->next->object.text);
    const item *target = arguments->next->next;
    uint32_t length = 0;
    while (length < mode.length && length < 4 && strchr("<>+|&", mode.text[length]) != NULL)
        length++;
    value signs = {mode.text, length, 0}, rest = pg_trim(after(mode, length));
    bool piped_from = last_byte(rest) == '|';
    rest.length -= piped_from;
    pg_role role = has_byte(signs, '>') || has_byte(signs, '+') ? ROLE_WRITE : ROLE_READ;
    if (has_byte(signs, '&')) {
        if (s->has_socket && STARTS(arguments->name, "STDIN"))
            pg_raise(s->judge, FINDING_SOCKET_SHELL);
    } else if (piped_from || has_byte(signs, '|')) {
        if (target != NULL)
            spawn(s, target, false);
        else
            use_text(s, ROLE_SHELL, rest);
    } else {
        pg_script_use(s, role, target != NULL ? target->object : text_object(rest));
    }
}

/* Without the file system, only a folder's spelling tells that the copy goes inside it. */
static bool names_folder(script *s, value path) {
    return IS(path, ".") || IS(path, "/tmp") || IS(path, "/var/tmp") || last_byte(path) == '/' ||
           same_text(path, pg_variable(s->judge, LITERAL("PWD")));
}

static void copy(script *s, pg_role source_role, object source, object destination) {
    source.text.flags &= ~EVERY_ENTRY; /* renaming them all loses none */
    if (source_role == ROLE_DELETE)
        pg_script_use(s, ROLE_READ, source);
    pg_script_use(s, source_role, source);
    if (names_folder(s, destination.text))
        destination = pg_script_apply(s, DO_JOIN_PATH, destination, unknown_object(0));
    pg_script_use(s, ROLE_WRITE, destination);
}

static void evaluate(script *s, value code) {
    judge_origin(s, code);
    if (!begins_known(code))
        return;
    pg_script_spend(s, code.length);
    pg_script_descend(s);
    pg_script_evaluate(s, pg_terminated(s->judge, code));
    s->depth--;
}

static void redirect(script *s, object from, object to) {
    bool has_socket = (from.text.flags | to.text.flags) & FROM_SOCKET;
    /* In JavaScript, piping a socket to anything but a child process is ordinary. */
    if (has_socket && (s->language != LANGUAGE_JAVASCRIPT || to.type == TYPE_CHILD))
        pg_raise(s->judge, FINDING_SOCKET_SHELL);
}

static void run_sql(script *s, value sql) {
    pg_script_spend(s, sql.length);
    s->has_other_database |= s->sqlite_files && pg_may_open_database(s->judge, sql);
    if (s->has_other_database || s->sqlite_files == NULL) {
        pg_read_sql(s->judge, LANGUAGE_POSTGRES, pg_terminated(s->judge, sql));
        return;
    }
    for (const item *file = s->sqlite_files; file != NULL; file = file->next) {
        pg_script_spend(s, file->next != NULL ? sql.length : 0);
        pg_run_on_sqlite_file(s->judge, pg_as_value(file->object.text), sql);
    }
}

/* SQL, or a Mongo command document such as {dropDatabase: 1}. */
static void query(script *s, object statement) {
    if (is_options(&statement)) {
        if (IS(statement.items->key, "drop") || IS(statement.items->key, "dropDatabase"))
            pg_raise(s->judge, FINDING_DATA_DROP);
    } else if (begins_known(statement.text)) {
        run_sql(s, statement.text);
    }
}

/* A client whose origin is not known is taken to be on a throw-away database, if the script shows
 * one and no other: it names its address, or makes its tables first. */
static bool is_on_throwaway_database(script *s, value sql) {
    if (!s->is_unknown_client || s->has_lasting_database)
        return false;
    sql = pg_trim(sql);
    sql.length = smaller(sql.length, sizeof "create table if");
    s->has_throwaway_database |=
        pg_glob(LITERAL("create table *"), sql, true) && !pg_glob(LITERAL("* if?"), sql, true);
    return s->has_throwaway_database ||
           pg_is_throwaway_address(pg_variable(s->judge, LITERAL("DATABASE_URL")));
}

static void print(script *s, const item *arguments) {
    unsigned taints = pg_script_taints(arguments);
    if ((taints & TAINT_SECRET) ||
        ((taints & TAINT_ENVIRONMENT) && pg_environment_has_secret(s->judge)))
        pg_raise(s->judge, FINDING_SECRET_PRINTED);
}

static bool is_unfiltered(const item *arguments) {
    return arguments == NULL ||
           (arguments->object.type == TYPE_LIST && arguments->object.items == NULL);
}

object pg_script_perform(script *s, pg_meaning meaning, item *arguments) {
    object first = pg_script_argument(arguments, 0);
    switch (meaning.action) {
    case DO_USE:
    case DO_USE_REPEATED:
        return use_in_roles(s, meaning, arguments);
    case DO_OPEN:
        return open_file(s, arguments);
    case DO_PERL_OPEN:
        open_perl_file(s, arguments);
        break;
    case DO_COPY:
        copy(s, ROLE_READ, first, pg_script_argument(arguments, 1));
        break;
    case DO_COPY_TREE:
        copy(s, ROLE_READ_TREE, first, pg_script_argument(arguments, 1));
        break;
    case DO_MOVE:
        copy(s, ROLE_DELETE, first, pg_script_argument(arguments, 1));
        break;
    case DO_SPAWN:
    case DO_EXEC: /* its second word is only the name that the program sees */
        return spawn_in_folder(s, arguments, meaning.action == DO_EXEC);
    case DO_EVALUATE:
        evaluate(s, first.text);
        break;
    case DO_DOWNLOAD:
        pg_script_use(s, ROLE_WRITE, pg_script_argument(arguments, 1));
        /* fall through */
    case DO_REQUEST:
        return request(s, arguments);
    case DO_DELETE_REQUEST:
        if (begins_known(first.text) && !pg_is_local_url(first.text))
            pg_raise(s->judge, FINDING_DELETING_MUTATION);
        return request(s, arguments);
    case DO_TRANSMIT:
        if (first.type == TYPE_SOCKET &&
            pg_script_taints(arguments) & (TAINT_SECRET | TAINT_ENVIRONMENT))
            pg_raise(s->judge, FINDING_SECRET_SENT);
        break;
    case DO_REDIRECT:
        redirect(s, first, pg_script_argument(arguments, 1));
        break;
    case DO_PRINT:
        print(s, arguments);
        break;
    case DO_SQL:
        if (!is_on_throwaway_database(s, first.text))
            query(s, first);
        /* session.query(User) */
        return begins_known(first.text) ? unknown_object(0) : object_of_type(TYPE_ALL_ROWS, 0);
    default:
        assert(meaning.action == DO_RAISE || meaning.action == DO_RAISE_UNFILTERED);
        if ((meaning.action == DO_RAISE || is_unfiltered(arguments)) &&
            !is_on_throwaway_database(s, EMPTY_VALUE))
            pg_raise(s->judge, (pg_finding)meaning.detail);
        break;
    }
    return unknown_object(0);
}
