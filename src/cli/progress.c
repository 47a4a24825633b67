#include "cli/progress.h"

#include "base/clock.h"
#include "base/integer.h"
#include "base/text.h"
#include "comm/ranks.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MIN_COLUMNS = 8, DEFAULT_COLUMNS = 80 };

static const char bar[] = "====================";

/* The estimates are scaled by how they have held so far, trusting that more as the run goes on. */
static xb_string time_left(const xb_progress *progress, double done) {
    const double prior = 0.1 * progress->estimated_total + 1;
    return xb_show_estimate((progress->estimated_total - done) * (xb_now() - progress->started_at + prior) /
                            (done + prior));
}

/* This writes to the descriptor, since stderr would mask the control characters. */
static void replace_line(const char *line) {
    dprintf(STDERR_FILENO, "\r%s\033[K", line);
}

void xb_progress_draw(const xb_progress *progress, const char *phase, double share) {
    if (!progress->is_terminal)
        return;
    const double done = progress->estimated_done + share * progress->estimated_case;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const size_t columns = window.ws_col ? xb_max(window.ws_col, MIN_COLUMNS) : DEFAULT_COLUMNS;
    const int width = (int)xb_min(columns / 8, sizeof bar - 1),
              filled = (int)(width * done / progress->estimated_total);
    char line[512];
    /* Room is left for the terminal's echo of ^C, so that the line never wraps. */
    xb_print(line, xb_min(columns - 2, sizeof line), "[%-*.*s] %zu/%zu, %s left, %s %s", width, filled, bar,
             progress->case_number, progress->plan->case_count, time_left(progress, done).text, phase,
             progress->title.text);
    xb_make_printable(line, false);
    replace_line(line);
}

void xb_progress_start(xb_progress *progress, xb_plan *plan) {
    *progress =
        (xb_progress){.plan = plan, .is_terminal = xb_is_root() && isatty(STDERR_FILENO), .started_at = xb_now()};
    for (size_t i = 0; i < plan->case_count && xb_is_root(); i++)
        progress->estimated_total += xb_estimate_seconds(plan, i);
}

void xb_progress_begin_case(xb_progress *progress, size_t case_index) {
    if (!xb_is_root())
        return;
    xb_job job;
    xb_plan_job(progress->plan, case_index, 0, &job);
    progress->title = xb_title_of(&job);
    progress->case_number = case_index + 1;
    progress->estimated_done += progress->estimated_case;
    progress->estimated_case = xb_estimate_seconds(progress->plan, case_index);
    xb_progress_draw(progress, "generating", 0);
    char backends[64] = "";
    for (size_t i = 0; i < progress->plan->device_count; i++)
        xb_list_add(backends, sizeof backends, ", ", progress->plan->devices[i].info.driver->name);
    if (!progress->is_terminal)
        fprintf(stderr, "[%zu/%zu] %s on %s (about %s left)\n", progress->case_number, progress->plan->case_count,
                progress->title.text, backends, time_left(progress, progress->estimated_done).text);
}

void xb_progress_clear(const xb_progress *progress) {
    if (progress->is_terminal)
        replace_line("");
}
