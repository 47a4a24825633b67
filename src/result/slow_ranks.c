#include "result/slow_ranks.h"

#include <stdlib.h>

double xb_speed_of_rank(const xb_figures *rank) {
    return rank->gbytes_per_second > 0 ? xb_gbytes_of_a_run(rank) : 1 / rank->seconds.median;
}

static double speed_at(const xb_figures *rank, double seconds) {
    return xb_speed_of_rank(rank) * rank->seconds.median / seconds;
}

xb_status xb_make_rank_test(const xb_figures *ranks, size_t count, double margin, xb_rank_test *test, xb_error *error) {
    double *speeds = calloc(count + 1, sizeof *speeds);
    if (!speeds)
        return XB_OUT_OF_MEMORY(error);
    size_t valid = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(xb_speed_of_rank(&ranks[i])))
            speeds[valid++] = xb_speed_of_rank(&ranks[i]);
    *test = (xb_rank_test){xb_find_pace(speeds, valid, margin), NAN};
    free(speeds);
    for (size_t i = 0; i < count; i++)
        if (xb_speed_of_rank(&ranks[i]) == test->pace.median)
            test->lower_quartile = fmax(test->lower_quartile, speed_at(&ranks[i], ranks[i].seconds.q3));
    return XB_OK;
}

/* A case that moves no data times a bare launch, which varies too much to blame a device for. */
static bool can_be_slow(const xb_figures *rank) {
    return rank->gbytes_per_second > 0;
}

bool xb_is_slow_rank(const xb_figures *rank, const xb_rank_test *test) {
    return can_be_slow(rank) && xb_speed_of_rank(rank) <= test->pace.slow &&
           speed_at(rank, rank->seconds.q1) < test->lower_quartile;
}

const xb_figures *xb_find_possibly_slow_rank(const xb_figures *ranks, size_t count, double margin) {
    const xb_figures *slowest = NULL;
    for (const xb_figures *rank = ranks; rank < ranks + count; rank++)
        if (can_be_slow(rank) && !rank->is_slow &&
            rank->fraction_of_median < (slowest ? slowest->fraction_of_median : 1 - margin))
            slowest = rank;
    return slowest;
}
