/* The process's memory, environment and ways of ending. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "guard/guard.h"
#include "guard/input.h"
#include "hosts/paths.h"

enum { SIGNAL_STACK = 128 << 10 };

/* Only the pages in use are ever touched. As a common symbol it comes after all other data, so its
 * first pages share their page table, and no huge page can back them. */
extern unsigned long long process_memory[];
__attribute__((common, used)) unsigned long long
    process_memory[(INPUT_ROOM + REQUEST_MEMORY + SIGNAL_STACK) / sizeof(unsigned long long)];

static volatile sig_atomic_t settled, settled_status;

arena workspace(void) {
    char *start = (char *)process_memory;
    return arena_open(start, INPUT_ROOM + REQUEST_MEMORY);
}

pg_call surroundings(void) {
    return (pg_call){
        .home = text_of(getenv("HOME")), .tmpdir = text_of(getenv("TMPDIR")), .probe = probe_link};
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

void settle(int status) {
    settled_status = status;
    settled = true;
}

static void refuse_and_exit(int number) {
    if (settled)
        _exit(settled_status);
    char bytes[128];
    writer out = WRITER(STDERR_FILENO, bytes);
    put(&out, "policy-guard refused this call");
    if (number == SIGALRM) {
        put(&out,
            " (rule input.limit): timed out; the input did not end, or was not judged in time");
    } else {
        put(&out, ": the guard was stopped by signal ");
        put_number(&out, (size_t)number, 1);
    }
    put(&out, ".\n");
    flush(&out);
    _exit(EXIT_DENY);
}

static sigset_t blocked;

static void catch_signals(const unsigned char *numbers) {
    struct sigaction action = {.sa_handler = refuse_and_exit, .sa_flags = SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (; *numbers; numbers++) {
        sigaction(*numbers, &action, NULL);
        sigdelset(&blocked, *numbers);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

/* Most hosts let a call run when its hook dies of a signal. Each handler costs a system call, so
 * only faults and the deadline get one here, and the other signals are blocked, all in one. */
void refuse_on_fatal_signals(void) {
    sigfillset(&blocked);
    sigdelset(&blocked, SIGTSTP);
    sigaltstack(&(stack_t){.ss_sp = workspace().end, .ss_size = SIGNAL_STACK}, NULL);
    catch_signals((const unsigned char[]){SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGALRM, 0});
}

void allow_interruption(void) {
    if (sigismember(&blocked, SIGTERM))
        catch_signals(
            (const unsigned char[]){SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGABRT, SIGSYS, 0});
}
