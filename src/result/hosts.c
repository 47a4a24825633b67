#include "result/hosts.h"

#include "base/integer.h"

#include <stdlib.h>

static int by_first_rank(const void *a, const void *b) {
    return XB_COMPARE(((const xb_host_total *)a)->first_rank, ((const xb_host_total *)b)->first_rank);
}

static int by_host(const void *a, const void *b) {
    const int order = strcmp(((const xb_host_total *)a)->host, ((const xb_host_total *)b)->host);
    return order ? order : by_first_rank(a, b);
}

static double add_known(double a, double b) {
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

static void add_total(xb_host_total *sum, const xb_host_total *more) {
    sum->ranks += more->ranks, sum->valid += more->valid, sum->slow += more->slow, sum->wrong += more->wrong;
    sum->gflops = add_known(sum->gflops, more->gflops);
    sum->gbytes_per_second = add_known(sum->gbytes_per_second, more->gbytes_per_second);
    sum->slowest = fmin(sum->slowest, more->slowest);
}

xb_status xb_total_by_host(const xb_case_view *c, xb_host_total **totals, size_t *count, xb_error *error) {
    xb_host_total *hosts = *totals = calloc(c->each_count + 1, sizeof *hosts);
    *count = 0;
    if (!hosts)
        return XB_OUT_OF_MEMORY(error);
    for (const xb_figures *rank = c->each; rank < c->each + c->each_count; rank++)
        hosts[rank - c->each] = (xb_host_total){.host = rank->host,
                                                .first_rank = rank->rank,
                                                .ranks = 1,
                                                .valid = rank->status == XB_CASE_VALID,
                                                .slow = rank->is_slow,
                                                .wrong = xb_went_wrong(rank->status),
                                                .gflops = rank->gflops,
                                                .gbytes_per_second = rank->gbytes_per_second,
                                                .slowest = rank->fraction_of_median};
    qsort(hosts, c->each_count, sizeof *hosts, by_host);
    for (size_t i = 0; i < c->each_count; i++)
        if (*count > 0 && strcmp(hosts[*count - 1].host, hosts[i].host) == 0)
            add_total(&hosts[*count - 1], &hosts[i]);
        else
            hosts[(*count)++] = hosts[i];
    qsort(hosts, *count, sizeof *hosts, by_first_rank);
    return XB_OK;
}

bool xb_has_rank_rows(const xb_case_view *c) {
    for (size_t rank = 0; rank < c->each_count; rank++)
        if (c->each[rank].status != XB_CASE_SKIPPED)
            return true;
    return false;
}
