#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

/* The estimates are scaled by how they have held so far, trusting that more as the run goes on. */
static xb_quantity time_left(const xb_progress *progress, double done) {
    const double prior = 0.1 * progress->estimated_total + 1;
    const double left =
        ceil((progress->estimated_total - done) * (xb_now() - progress->started_at + prior) / (done + prior));
    xb_quantity shown;
    xb_print(shown.text, sizeof shown.text, left < 120 ? "%.0f s" : "%.0f min", left < 120 ? left : left / 60);
    return shown;
}

static void draw_bar(void *context, const char *phase, double share) {
    const xb_progress *progress = context;
    if (!progress->is_terminal)
        return;
    const double done = progress->estimated_done + share * progress->estimated_case;
    const int filled = (int)(BAR_WIDTH * done / progress->estimated_total);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    char line[512];
    const size_t columns = window.ws_col ? window.ws_col : USUAL_COLUMNS;
    xb_print(line, columns < sizeof line ? columns : sizeof line, "[%-*.*s] %zu/%zu, %s left, %s %s", BAR_WIDTH, filled,
             "====================", progress->case_number, progress->plan->case_count, time_left(progress, done).text,
             phase, progress->title.text);
    fprintf(stderr, "\r%s\033[K", line);
}

xb_listener xb_progress_start(xb_progress *progress, xb_plan *plan) {
    *progress = (xb_progress){.plan = plan, .is_terminal = isatty(STDERR_FILENO), .started_at = xb_now()};
    for (size_t i = 0; i < plan->case_count; i++)
        progress->estimated_total += xb_estimate_seconds(plan, i);
    return (xb_listener){draw_bar, progress};
}

void xb_progress_begin_case(xb_progress *progress, size_t case_index) {
    xb_job job;
    xb_plan_job(progress->plan, case_index, 0, &job);
    progress->title = xb_title_of(&job);
    progress->case_number = case_index + 1;
    progress->estimated_done += progress->estimated_case;
    progress->estimated_case = xb_estimate_seconds(progress->plan, case_index);
    draw_bar(progress, "generating", 0);
    if (!progress->is_terminal)
        fprintf(stderr, "[%zu/%zu] %s (about %s left)\n", progress->case_number, progress->plan->case_count,
                progress->title.text, time_left(progress, progress->estimated_done).text);
}

void xb_progress_clear(const xb_progress *progress) {
    if (progress->is_terminal)
        fputs("\r\033[K", stderr);
}
