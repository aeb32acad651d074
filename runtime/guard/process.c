/* The process's memory, environment and ways of ending. */
#include <signal.h>
#include <unistd.h>

#include "guard/guard.h"
#include "guard/workspace.h"
#include "world/facts.h"
#include "world/world.h"

enum { OUTPUT_BUFFER = 16 << 10 };

/* Linkers put a common symbol last, so the small variables share a page and not one each. */
__attribute__((common, used)) guard_workspace workspace;

static volatile sig_atomic_t has_replied, reply_status;
static const char *volatile last_reply;

request_setting open_setting(const pg_policy *policy) {
    static arena memory;
    memory = arena_open(workspace.requests, sizeof workspace.requests);
    return (request_setting){.policy = policy,
                             .world = &real_world,
                             .memory = &memory,
                             .call = {.home = real_world.variable("HOME"),
                                      .tmpdir = real_world.variable("TMPDIR"),
                                      .probe = real_world.probe,
                                      .world = &real_facts}};
}

writer open_output(arena *memory) {
    char *bytes = arena_take(memory, OUTPUT_BUFFER);
    assert(bytes);
    return (writer){.descriptor = STDOUT_FILENO, .bytes = bytes, .capacity = OUTPUT_BUFFER};
}

int complain(int status, const char *problem, const char *word) {
    char bytes[512];
    writer out = WRITER(STDERR_FILENO, bytes);
    put(&out, "policy-guard: ");
    put(&out, problem);
    if (word) {
        put(&out, " \"");
        put_escaped(&out, text_of(word), pg_escape_terminal);
        put(&out, "\"");
    }
    put(&out, status == EXIT_USAGE ? "; see policy-guard --help\n" : "\n");
    flush(&out);
    return status;
}

int finish(writer *out, int status) {
    return flush(out) ? status : complain(EXIT_DENY, "cannot write the answer", NULL);
}

void keep_exit_status(int status) {
    reply_status = status;
    has_replied = true;
}

void reply_on_fatal_signals(const char *shape) {
    last_reply = shape;
}

static void withhold_and_exit(const char *shape) {
    char bytes[1024];
    writer out = WRITER(STDOUT_FILENO, bytes);
    for (; *shape; shape++)
        put_text(&out, *shape == MESSAGE_SLOT
                           ? text_of("policy-guard withheld this output, as it was stopped while "
                                     "searching it for secrets. The call did run.")
                           : (pg_text){shape, 1});
    put(&out, "\n");
    _exit(flush(&out) ? 0 : EXIT_DENY);
}

static void refuse_and_exit(int number) {
    if (has_replied)
        _exit(reply_status);
    if (last_reply)
        withhold_and_exit(last_reply);
    char bytes[128];
    writer out = WRITER(STDERR_FILENO, bytes);
    put(&out, "policy-guard refused this call");
    if (number == SIGALRM) {
        put(&out,
            " (rule input.limit): timed out; the input did not end, or was not judged in time");
    } else {
        put(&out, ": the guard was stopped by signal ");
        put_number(&out, (size_t)number);
    }
    put(&out, ".\n");
    flush(&out);
    _exit(EXIT_DENY);
}

/* Most hosts let a call run when its hook dies of a signal. The handler has a stack of its own, so
 * that it also runs when the process's has overflowed. */
void refuse_on_fatal_signals(void) {
    static const int caught[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE, SIGTRAP, SIGSYS,
                                 SIGABRT, SIGALRM, SIGTERM, SIGINT, SIGHUP,  SIGQUIT};
    sigaltstack(&(stack_t){.ss_sp = workspace.signal_stack, .ss_size = SIGNAL_STACK}, NULL);

    struct sigaction action = {.sa_handler = refuse_and_exit, .sa_flags = SA_ONSTACK};
    sigset_t blocked;
    sigfillset(&action.sa_mask);
    sigfillset(&blocked);
    sigdelset(&blocked, SIGTSTP);
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        sigaction(caught[i], &action, NULL);
        sigdelset(&blocked, caught[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}
