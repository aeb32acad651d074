/* What the names in a script mean; script_library.h explains the actions.
 *
 * Modules that do the same job in several languages share a table. A module is known whether or
 * not it was imported, and Node's names are listed without their ending "Sync". */
#include "judge/readers/script_library.h"

// clang-format off
#define ROW(name, action, detail) {sizeof(name) - 1, action, detail, name}
#define DOES(name, action) ROW(name, action, 0)
#define MODULE(name, type) ROW(name, IS_OBJECT, type)
#define SAME(name) DOES(name, DO_SAME)
#define READS(name) ROW(name, DO_USE, ROLE_READ)
#define WRITES(name) ROW(name, DO_USE, ROLE_WRITE)
#define DELETES(name) ROW(name, DO_USE, ROLE_DELETE)
#define DELETES_EMPTY(name) ROW(name, DO_USE, ROLE_DELETE_EMPTY)
#define MAKES_FOLDER(name) ROW(name, DO_USE, ROLE_MAKE_FOLDER)
#define CHANGES_MODE(name) ROW(name, DO_USE, ROLE_ATTRIBUTES)
#define ENTERS(name) ROW(name, DO_USE, ROLE_CHDIR)
#define RUNS_SHELL(name) ROW(name, DO_USE, ROLE_SHELL)
#define SPAWNS(name) DOES(name, DO_SPAWN)
#define COPIES(name) ROW(name, DO_COPY, ROLE_READ)
#define COPIES_TREE(name) ROW(name, DO_COPY, ROLE_READ_TREE)
#define MOVES(name) ROW(name, DO_COPY, ROLE_DELETE)
#define REQUESTS(name) DOES(name, DO_REQUEST)
#define DECODES(name) DOES(name, DO_DECODE)
#define DATABASE(name) MODULE(name, TYPE_DATABASE)

static const member python_globals[] = {
    DOES("print", DO_PRINT), DOES("open", DO_OPEN), MODULE("os", TYPE_OS),
    MODULE("sys", TYPE_PROCESS), MODULE("json", TYPE_CODECS), MODULE("shutil", TYPE_SHUTIL),
    DOES("Path", DO_PATH), MODULE("pathlib", TYPE_PATHS), DOES("glob", DO_GLOB),
    MODULE("subprocess", TYPE_SPAWNING), MODULE("pty", TYPE_SPAWNING),
    MODULE("asyncio", TYPE_SPAWNING), MODULE("tempfile", TYPE_TEMPORARY),
    SAME("str"), SAME("list"), SAME("sorted"), SAME("dict"), SAME("compile"), DOES("map", DO_EACH),
    DOES("exec", DO_EVALUATE), DOES("eval", DO_EVALUATE), DOES("input", IS_INPUT),
    DOES("getattr", DO_INDEX), DOES("__import__", DO_IMPORT), DOES("import_module", DO_IMPORT),
    MODULE("importlib", TYPE_PYTHON), MODULE("builtins", TYPE_PYTHON), MODULE("io", TYPE_PYTHON),
    MODULE("requests", TYPE_HTTP), MODULE("httpx", TYPE_HTTP), MODULE("urllib", TYPE_HTTP),
    MODULE("urllib2", TYPE_HTTP), MODULE("socket", TYPE_SOCKET),
    MODULE("base64", TYPE_CODECS), MODULE("binascii", TYPE_CODECS), MODULE("codecs", TYPE_CODECS),
    MODULE("zlib", TYPE_CODECS), MODULE("gzip", TYPE_CODECS), MODULE("bytes", TYPE_CODECS),
    MODULE("marshal", TYPE_CODECS), MODULE("shlex", TYPE_CODECS),
    DATABASE("sqlite3"), DATABASE("psycopg"), DATABASE("psycopg2"), DATABASE("asyncpg"),
    DATABASE("pymysql"), DATABASE("mysql"), DATABASE("sqlalchemy"), DATABASE("pymongo"),
    DATABASE("redis"), DATABASE("django"), MODULE("dotenv", TYPE_PYTHON), READS("dotenv_values"),
};

static const member javascript_globals[] = {
    MODULE("console", TYPE_PROCESS), DOES("require", DO_IMPORT), MODULE("fs", TYPE_NODE_FILES),
    MODULE("JSON", TYPE_CODECS), MODULE("process", TYPE_PROCESS), MODULE("path", TYPE_NODE_PATHS),
    MODULE("os", TYPE_OS), MODULE("child_process", TYPE_SPAWNING), DOES("__dirname", IS_FOLDER),
    MODULE("fs-extra", TYPE_NODE_FILES), DELETES("rimraf"), DOES("glob", DO_GLOB),
    MODULE("Deno", TYPE_NODE_FILES), MODULE("Bun", TYPE_NODE_FILES), MODULE("bun", TYPE_NODE_FILES),
    DOES("eval", DO_EVALUATE), DOES("Function", DO_EVALUATE), MODULE("vm", TYPE_JAVASCRIPT),
    DOES("runInThisContext", DO_EVALUATE), DOES("runInNewContext", DO_EVALUATE),
    MODULE("globalThis", TYPE_JAVASCRIPT), SAME("String"), MODULE("util", TYPE_CODECS),
    REQUESTS("fetch"), MODULE("http", TYPE_HTTP), MODULE("https", TYPE_HTTP),
    MODULE("axios", TYPE_HTTP), MODULE("net", TYPE_SOCKET), MODULE("tls", TYPE_SOCKET),
    MODULE("Buffer", TYPE_CODECS), MODULE("zlib", TYPE_CODECS), DECODES("atob"),
    DATABASE("pg"), DATABASE("mysql"), DATABASE("mysql2"), DATABASE("mongodb"),
    DATABASE("mongoose"), DATABASE("redis"), DATABASE("ioredis"), DATABASE("@prisma"),
    DATABASE("sqlite"), DATABASE("sqlite3"), DOES("better-sqlite3", DO_CONNECT),
};

static const member ruby_globals[] = {
    DOES("puts", DO_PRINT), DOES("print", DO_PRINT), MODULE("File", TYPE_RUBY_FILES),
    MODULE("FileUtils", TYPE_RUBY_FILES), MODULE("Dir", TYPE_RUBY_FILES),
    MODULE("IO", TYPE_RUBY_FILES), DOES("Pathname", DO_PATH), DOES("open", DO_OPEN),
    MODULE("ENV", TYPE_ENVIRONMENT), DOES("ARGV", IS_ARGUMENTS), DOES("STDIN", IS_INPUT),
    DOES("ARGF", IS_INPUT), DOES("gets", IS_INPUT), DOES("__dir__", IS_FOLDER),
    SPAWNS("system"), SPAWNS("exec"), SPAWNS("spawn"), MODULE("Open3", TYPE_SPAWNING),
    MODULE("Process", TYPE_RUBY), MODULE("PTY", TYPE_RUBY), MODULE("Kernel", TYPE_RUBY),
    DOES("eval", DO_EVALUATE), DOES("instance_eval", DO_EVALUATE), DOES("include", DO_INCLUDE),
    DOES("sprintf", DO_FORMAT), DOES("format", DO_FORMAT), MODULE("Net", TYPE_HTTP), SAME("URI"),
    MODULE("TCPSocket", TYPE_SOCKET), MODULE("Base64", TYPE_CODECS), MODULE("JSON", TYPE_CODECS),
    DATABASE("ActiveRecord"), DATABASE("PG"), DATABASE("SQLite3"), DATABASE("Redis"),
};

/* Packages lead back here, so File::Path::rmtree is rmtree. */
static const member perl_globals[] = {
    DOES("print", DO_PRINT), DOES("say", DO_PRINT), DOES("open", DO_PERL_OPEN),
    ROW("unlink", DO_USE_ALL, ROLE_DELETE), ROW("rmtree", DO_USE_ALL, ROLE_DELETE),
    ROW("remove_tree", DO_USE_ALL, ROLE_DELETE), DELETES_EMPTY("rmdir"), MAKES_FOLDER("mkdir"),
    MAKES_FOLDER("make_path"), MAKES_FOLDER("mkpath"), WRITES("truncate"), WRITES("write_file"),
    READS("read_file"), MOVES("rename"), MOVES("move"), COPIES("copy"), DOES("symlink", DO_LINK),
    DOES("link", DO_LINK), ROW("chmod", DO_USE_REST, ROLE_ATTRIBUTES), ENTERS("chdir"),
    DOES("glob", DO_GLOB), DOES("catfile", DO_JOIN_PATH), DOES("catdir", DO_JOIN_PATH),
    DOES("getcwd", IS_FOLDER), DOES("cwd", IS_FOLDER), DOES("tempdir", IS_TEMPORARY),
    SPAWNS("system"), SPAWNS("exec"), RUNS_SHELL("readpipe"), DOES("eval", DO_EVALUATE),
    DOES("sprintf", DO_FORMAT), DOES("join", DO_JOIN), DECODES("decode_base64"), DECODES("pack"),
    REQUESTS("get"), DOES("getstore", DO_DOWNLOAD), MODULE("socket", TYPE_SOCKET),
    MODULE("Socket", TYPE_SOCKET), MODULE("HTTP", TYPE_HTTP), DATABASE("DBI"),
    MODULE("File", TYPE_PERL), MODULE("Path", TYPE_PERL), MODULE("Copy", TYPE_PERL),
    MODULE("Spec", TYPE_PERL), MODULE("CORE", TYPE_PERL), MODULE("MIME", TYPE_PERL),
    MODULE("Base64", TYPE_PERL), MODULE("LWP", TYPE_PERL), MODULE("Simple", TYPE_PERL),
    MODULE("IO", TYPE_PERL),
};

static const member sigil_globals[] = {
    MODULE("ENV", TYPE_ENVIRONMENT), DOES("ARGV", IS_ARGUMENTS), DOES("stdin", IS_INPUT),
};

static const member text_methods[] = {
    SAME("read"), SAME("strip"), SAME("rstrip"), SAME("trim"), SAME("chomp"), SAME("encode"),
    SAME("decode"), SAME("toString"), SAME("to_s"), DOES("split", DO_SPLIT), DOES("join", DO_JOIN),
    DOES("format", DO_FORMAT), DOES("concat", DO_CONCATENATE), DECODES("unpack"),
    DECODES("unpack1"), DOES("then", DO_EACH), DOES("reopen", DO_REDIRECT),
    DOES("fdopen", DO_REDIRECT), MODULE("objects", TYPE_ALL_ROWS),
    ROW("extractall", DO_USE_REST, ROLE_WRITE_INTO),
};

/* Python's Path and Ruby's Pathname. */
static const member path_methods[] = {
    READS("read_text"), READS("read_bytes"), READS("read"), READS("readlines"),
    WRITES("write_text"), WRITES("write_bytes"), WRITES("write"), WRITES("touch"),
    DOES("open", DO_OPEN), DELETES("unlink"), DELETES("delete"), DELETES("rmtree"),
    DELETES_EMPTY("rmdir"), MAKES_FOLDER("mkdir"), MAKES_FOLDER("mkpath"), CHANGES_MODE("chmod"),
    MOVES("rename"), MOVES("replace"), WRITES("symlink_to"), WRITES("hardlink_to"),
    DOES("expanduser", DO_EXPAND_HOME), DOES("expand_path", DO_EXPAND_HOME), SAME("resolve"),
    SAME("absolute"), SAME("as_posix"), SAME("to_s"), DOES("parent", IS_PARENT),
    DOES("joinpath", DO_PATH), DOES("join", DO_PATH), DOES("with_name", DO_SIBLING),
    DOES("with_suffix", DO_CONCATENATE), DOES("glob", DO_GLOB_BELOW),
    ROW("rglob", DO_GLOB_BELOW, true), DOES("iterdir", DO_GLOB_BELOW),
    DOES("children", DO_GLOB_BELOW), DOES("path", IS_OWNER),
};

static const member list_methods[] = {
    DOES("join", DO_JOIN), DOES("concat", DO_CONCATENATE), DOES("get", DO_INDEX),
    DOES("forEach", DO_EACH), DOES("map", DO_EACH), SAME("sort"), DECODES("pack"),
    DOES("append", DO_APPEND), DOES("push", DO_APPEND), ROW("extend", DO_APPEND, true),
};

static const member socket_methods[] = {
    DOES("socket", IS_OWNER), DOES("Socket", IS_OWNER), DOES("INET", IS_OWNER),
    DOES("new", IS_OWNER), DOES("open", IS_OWNER), DOES("connect", IS_OWNER),
    DOES("create_connection", IS_OWNER), DOES("createConnection", IS_OWNER),
    DOES("fileno", IS_OWNER), DOES("to_i", IS_OWNER), DOES("makefile", IS_OWNER),
    DOES("recv", IS_OWNER), DOES("gets", IS_OWNER), DOES("decode", IS_OWNER),
    DOES("toString", IS_OWNER), DOES("chomp", IS_OWNER), DOES("strip", IS_OWNER),
    DOES("pipe", DO_REDIRECT), DOES("send", DO_TRANSMIT), DOES("sendall", DO_TRANSMIT),
    DOES("write", DO_TRANSMIT),
};

/* Path.home(), Pathname.new(), glob.glob(), rimraf.sync(), URI.open(). */
static const member function_members[] = {
    ROW("home", IS_HOME, TYPE_PATH), ROW("cwd", IS_FOLDER, TYPE_PATH), DOES("new", IS_OWNER),
    DOES("glob", IS_OWNER), DOES("iglob", IS_OWNER), DOES("sync", IS_OWNER),
    DOES("rimraf", IS_OWNER), DOES("default", IS_OWNER), DOES("parse", IS_OWNER), REQUESTS("open"),
};

/* Any other member is a variable: process.env.HOME. */
static const member environment_methods[] = {
    DOES("get", DO_GETENV), DOES("fetch", DO_GETENV), DOES("copy", IS_OWNER),
    DOES("items", IS_OWNER), DOES("to_h", IS_OWNER), DOES("to_json", IS_OWNER),
    DOES("toObject", IS_OWNER),
};

/* Any other member is a database too: a client, a cursor, a collection. */
static const member database_methods[] = {
    DOES("connect", DO_CONNECT), DOES("create_engine", DO_CONNECT), DOES("Database", DO_CONNECT),
    DOES("execute", DO_SQL), DOES("executescript", DO_SQL), DOES("query", DO_SQL),
    DOES("exec", DO_SQL), DOES("run", DO_SQL), DOES("do", DO_SQL), DOES("prepare", DO_SQL),
    DOES("$executeRaw", DO_SQL), DOES("$executeRawUnsafe", DO_SQL), SAME("text"),
    DOES("runCommand", DO_SQL), DOES("adminCommand", DO_SQL),
    ROW("drop", DO_UNFILTERED, FINDING_DATA_DROP),
    ROW("dropDatabase", DO_DESTROY, FINDING_DATA_DROP),
    ROW("dropCollection", DO_DESTROY, FINDING_DATA_DROP),
    ROW("drop_database", DO_DESTROY, FINDING_DATA_DROP),
    ROW("drop_collection", DO_DESTROY, FINDING_DATA_DROP),
    ROW("drop_table", DO_DESTROY, FINDING_DATA_DROP),
    ROW("flushall", DO_DESTROY, FINDING_DATA_TRUNCATE),
    ROW("flushAll", DO_DESTROY, FINDING_DATA_TRUNCATE),
    ROW("flushdb", DO_DESTROY, FINDING_DATA_TRUNCATE),
    ROW("flushDb", DO_DESTROY, FINDING_DATA_TRUNCATE),
    ROW("remove", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("deleteMany", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("delete_many", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("updateMany", DO_UNFILTERED, FINDING_DATA_UPDATE_ALL),
    ROW("update_many", DO_UNFILTERED, FINDING_DATA_UPDATE_ALL),
};

/* Django's Model.objects and a Rails model, until something filters them. */
static const member all_rows_methods[] = {
    DOES("all", IS_OWNER), DOES("unscoped", IS_OWNER), DATABASE("connection"),
    ROW("delete", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("delete_all", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("destroy_all", DO_UNFILTERED, FINDING_DATA_DELETE_ALL),
    ROW("update_all", DO_DESTROY, FINDING_DATA_UPDATE_ALL),
};

/* Python's and Node's. */
static const member os_module[] = {
    MODULE("path", TYPE_PATHS), MODULE("environ", TYPE_ENVIRONMENT), DOES("getenv", DO_GETENV),
    DELETES("remove"), DELETES("unlink"), DELETES_EMPTY("rmdir"), DELETES_EMPTY("removedirs"),
    MAKES_FOLDER("mkdir"), MAKES_FOLDER("makedirs"), MOVES("rename"), MOVES("replace"),
    WRITES("truncate"), CHANGES_MODE("chmod"), CHANGES_MODE("chown"), DOES("symlink", DO_LINK),
    DOES("link", DO_LINK), DOES("open", DO_OPEN), DOES("O_WRONLY", IS_WRITE_MODE),
    DOES("O_RDWR", IS_WRITE_MODE), DOES("O_CREAT", IS_WRITE_MODE), ENTERS("chdir"),
    DOES("getcwd", IS_FOLDER), DOES("homedir", IS_HOME), DOES("tmpdir", IS_SCRATCH),
    RUNS_SHELL("system"), RUNS_SHELL("popen"), ROW("execv", DO_SPAWN, true),
    ROW("execvp", DO_SPAWN, true), ROW("execl", DO_SPAWN, true), ROW("execlp", DO_SPAWN, true),
    DOES("dup2", DO_REDIRECT), DOES("walk", DO_WALK), DOES("scandir", DO_GLOB_BELOW),
    DOES("listdir", DO_LIST),
};

/* os.path and pathlib. */
static const member paths_module[] = {
    ROW("join", DO_JOIN_PATH, true), DOES("expanduser", DO_EXPAND_HOME),
    DOES("expandvars", DO_EXPAND_HOME), DOES("dirname", DO_DIRNAME), SAME("abspath"),
    SAME("realpath"), SAME("normpath"), DOES("Path", DO_PATH), DOES("PosixPath", DO_PATH),
};

static const member node_paths_module[] = {
    DOES("join", DO_JOIN_PATH), ROW("resolve", DO_JOIN_PATH, true), DOES("dirname", DO_DIRNAME),
    SAME("normalize"), DOES("default", IS_OWNER),
};

static const member shutil_module[] = {
    DELETES("rmtree"), MOVES("move"), COPIES("copy"), COPIES("copy2"), COPIES("copyfile"),
    COPIES_TREE("copytree"), CHANGES_MODE("chown"),
};

/* fs, fs-extra, Deno and Bun. */
static const member node_files_module[] = {
    READS("readFile"), READS("createReadStream"), READS("readTextFile"), READS("readJson"),
    WRITES("writeFile"), WRITES("appendFile"), WRITES("createWriteStream"), WRITES("truncate"),
    WRITES("writeTextFile"), WRITES("outputFile"), WRITES("writeJson"), WRITES("write"),
    DELETES("rm"), DELETES("rmdir"), DELETES("unlink"), DELETES("remove"), DELETES("emptyDir"),
    MAKES_FOLDER("mkdir"), MOVES("rename"), MOVES("move"), COPIES("copyFile"), COPIES_TREE("cp"),
    COPIES_TREE("copy"), DOES("symlink", DO_LINK), DOES("link", DO_LINK), CHANGES_MODE("chmod"),
    CHANGES_MODE("chown"), DOES("open", DO_OPEN), DOES("mkdtemp", IS_TEMPORARY),
    DOES("glob", DO_GLOB), DOES("promises", IS_OWNER), DOES("default", IS_OWNER), READS("file"),
    MODULE("env", TYPE_ENVIRONMENT), SPAWNS("spawn"), SPAWNS("Command"), RUNS_SHELL("$"),
    DOES("readdir", DO_LIST),
};

/* File, FileUtils, Dir and IO. */
static const member ruby_files_module[] = {
    READS("read"), READS("readlines"), READS("binread"), READS("foreach"), WRITES("write"),
    WRITES("binwrite"), WRITES("touch"), WRITES("truncate"), DOES("open", DO_OPEN),
    DOES("new", DO_OPEN), ROW("delete", DO_USE_ALL, ROLE_DELETE),
    ROW("unlink", DO_USE_ALL, ROLE_DELETE), DELETES("rm"), DELETES("rm_f"), DELETES("rm_r"),
    DELETES("rm_rf"), DELETES("rmtree"), DELETES("remove"), DELETES("remove_dir"),
    DELETES("remove_entry"), DELETES("remove_entry_secure"), DELETES_EMPTY("rmdir"),
    MAKES_FOLDER("mkdir"), MAKES_FOLDER("mkdir_p"), MOVES("rename"), MOVES("mv"), MOVES("move"),
    COPIES("cp"), COPIES("copy"), COPIES_TREE("cp_r"), DOES("symlink", DO_LINK),
    DOES("ln_s", DO_LINK), DOES("ln_sf", DO_LINK), ROW("chmod", DO_USE_REST, ROLE_ATTRIBUTES),
    ROW("chmod_R", DO_USE_REST, ROLE_ATTRIBUTES), ENTERS("chdir"), ENTERS("cd"),
    DOES("join", DO_JOIN_PATH), DOES("expand_path", DO_EXPAND_HOME), DOES("dirname", DO_DIRNAME),
    DOES("glob", DO_GLOB), DOES("home", IS_HOME), DOES("pwd", IS_FOLDER),
    DOES("tmpdir", IS_SCRATCH), DOES("mktmpdir", IS_TEMPORARY), ROW("popen", DO_USE, ROLE_COMMAND),
};

/* subprocess, pty, asyncio, child_process and Open3. */
static const member spawning_module[] = {
    SPAWNS("run"), SPAWNS("call"), SPAWNS("check_call"), SPAWNS("check_output"), SPAWNS("Popen"),
    RUNS_SHELL("getoutput"), RUNS_SHELL("getstatusoutput"), SPAWNS("create_subprocess_exec"),
    SPAWNS("create_subprocess_shell"), SPAWNS("exec"), SPAWNS("execFile"), SPAWNS("spawn"),
    SPAWNS("capture2"), SPAWNS("capture2e"), SPAWNS("capture3"), SPAWNS("popen3"),
    DOES("default", IS_OWNER),
};

/* sys, process and console. */
static const member process_module[] = {
    DOES("log", DO_PRINT), DOES("stdin", IS_INPUT), ROW("argv", IS_ARGUMENTS, 1),
    MODULE("env", TYPE_ENVIRONMENT), DOES("cwd", IS_FOLDER), ENTERS("chdir"),
    DOES("executable", IS_INTERPRETER), DOES("execPath", IS_INTERPRETER),
    DOES("stdout", IS_OWNER), DOES("write", DO_PRINT),
};

static const member temporary_module[] = {
    DOES("gettempdir", IS_SCRATCH), DOES("mkdtemp", IS_TEMPORARY),
    DOES("TemporaryDirectory", IS_TEMPORARY),
};

static const member http_module[] = {
    REQUESTS("get"), REQUESTS("post"), REQUESTS("put"), REQUESTS("patch"), REQUESTS("delete"),
    REQUESTS("urlopen"), REQUESTS("Request"), REQUESTS("post_form"),
    DOES("urlretrieve", DO_DOWNLOAD), DOES("request", IS_OWNER), DOES("Session", IS_OWNER),
    DOES("Client", IS_OWNER), DOES("HTTP", IS_OWNER), DOES("Tiny", IS_OWNER), DOES("new", IS_OWNER),
    DOES("parse", IS_OWNER), DOES("urlencode", DO_SERIALIZE), DOES("default", IS_OWNER),
};

/* Modules that turn one text into another. shlex.split's result is judged as its text would be. */
static const member codecs_module[] = {
    DOES("dumps", DO_SERIALIZE), DOES("stringify", DO_SERIALIZE), DOES("generate", DO_SERIALIZE),
    DOES("b64encode", DO_SERIALIZE), DECODES("b64decode"), DECODES("urlsafe_b64decode"),
    DECODES("b32decode"), DECODES("b85decode"), DECODES("decodebytes"), DECODES("decode64"),
    DECODES("strict_decode64"), DECODES("a2b_base64"), DECODES("unhexlify"), DECODES("fromhex"),
    DECODES("decompress"), DECODES("inflate"), DECODES("gunzip"), DECODES("decode"),
    ROW("from", DO_DECODE, true), DOES("open", DO_OPEN), SAME("split"), SAME("quote"),
    SAME("promisify"),
};
// clang-format on

static const member *search(const member *row, size_t count, value name) {
    for (const member *end = row + count; row < end; row++)
        if (row->length == name.length && row->name[0] == name.text[0] &&
            memcmp(row->name, name.text, name.length) == 0)
            return row;
    return NULL;
}

const member *pg_script_find(object_type owner, value name) {
    if (name.length > 4 && IS(after(name, name.length - 4), "Sync"))
        name.length -= 4;
    const member *rows;
    size_t count;
    switch (owner) {
#define OWNER_CASE(constant, table)                                                                \
    case constant:                                                                                 \
        rows = table;                                                                              \
        count = sizeof(table) / sizeof *(table);                                                   \
        break;
        OWNERS(OWNER_CASE)
    default:
        return NULL;
    }
    return search(rows, count, name);
}
