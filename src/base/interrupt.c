#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int received;
static bool is_halted;

static void note_signal(int number) {
    /* Only a second Ctrl-C kills at once: batch systems and wrappers often deliver SIGTERM twice. */
    if (number == SIGINT)
        signal(SIGINT, SIG_DFL);
    atomic_store(&received, number);
}

static void catch_unless_ignored(int number) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void xb_catch_interrupts(void) {
    catch_unless_ignored(SIGINT);
    catch_unless_ignored(SIGTERM);
    catch_unless_ignored(SIGHUP);
    signal(SIGPIPE, SIG_IGN); /* a closed pipe should fail the write, not end the run */
}

/* In every command, a limit on file size fails the write, so that the writer can say so and clear up. */
__attribute__((constructor)) static void ignore_file_size_signal(void) {
    signal(SIGXFSZ, SIG_IGN);
}

bool xb_interrupted(void) {
    return atomic_load(&received) != 0;
}

int xb_received_signal(void) {
    return atomic_load(&received);
}

void xb_adopt_signal(int number) {
    atomic_store(&received, number);
}

void xb_set_halted(bool halted) {
    is_halted = halted;
}

bool xb_is_halted(void) {
    return is_halted;
}

xb_status xb_check_interrupt(xb_error *error) {
    const int number = atomic_load(&received);
    if (number == 0)
        return is_halted ? XB_FAIL(error, XB_FAILED, "another rank has failed") : XB_OK;
    return XB_FAIL(error, XB_FAILED, "interrupted by %s",
                   number == SIGINT    ? "SIGINT"
                   : number == SIGTERM ? "SIGTERM"
                                       : "SIGHUP");
}
