/* How a case lay on its ranks, and how it scaled. */
#ifndef XB_RESULT_SCALING_H
#define XB_RESULT_SCALING_H

#include "base/text.h"
#include "result/view.h"

/* The ranks that took part, whether on one problem or each on its own. */
static inline double xb_ranks_in(const xb_case_view *c) {
    return c->each_count > 0 ? (double)c->each_count : c->ranks;
}

/* Whether two cases have the same mode, number of ranks and scaling. A single rank runs alike in every mode. */
bool xb_have_same_ranks(const xb_case_view *a, const xb_case_view *b);

/* Those three in words, such as "on 4 ranks, strong" or "on each of 8 ranks". */
xb_string xb_name_ranks(const xb_case_view *c);

/* The key that gives a benchmark's size, or "". */
const char *xb_size_key(const xb_case_view *c);

typedef struct {
    xb_string whole, part;
    bool is_cut; /* the parameters give the whole problem, as for a sphere or a grid file */
} xb_case_sizes;

/* As recorded, or else as they follow from the size and the process grid. */
xb_case_sizes xb_sizes_of(const xb_case_view *c);

/* The parts of the mean time. A valid case on one rank that records no communication is all compute. */
enum { XB_COMPUTE_SHARE, XB_HALO_SHARE, XB_SUMS_SHARE, XB_SHARES };
double xb_share_of(const xb_case_view *c, int share);

typedef struct {
    double speedup, efficiency, baseline_ranks;
} xb_speedup_view;

/* Within the case's own run. The baseline of a study has 1 for both, and a case outside any has NaN. */
xb_speedup_view xb_speedup_of(const xb_run_view *run, const xb_case_view *c);

static inline xb_string xb_show_speedup(double speedup) {
    return xb_format(isnan(speedup) ? "-" : "%.2f", speedup);
}

#endif
