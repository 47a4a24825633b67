/* A limits file: a deck whose sections select cases, or ratings, and hold limits for them. */
#ifndef XB_ANALYSIS_CHECK_LIMITS_FILE_H
#define XB_ANALYSIS_CHECK_LIMITS_FILE_H

#include "deck/deck.h"
#include "harness/benchmark.h"

/* The keys of a section are the limits, `backend`, the benchmark's own, and `pairs` if it times pairs. */
typedef enum {
    XB_MIN_GBYTES,
    XB_MIN_GFLOPS,
    XB_MIN_FRACTION_OF_TRIAD,
    XB_MIN_EFFICIENCY,
    XB_MAX_SECONDS,
    XB_MAX_SPREAD,
    XB_LIMITS
} xb_limit;
enum { XB_BACKEND_SELECTOR = XB_LIMITS, XB_FIRST_OWN_SELECTOR };

typedef enum { XB_ALL_PAIRS, XB_PAIRS_WITHIN_NODES, XB_PAIRS_BETWEEN_NODES } xb_pair_class;

extern const xb_key xb_limit_keys[XB_LIMITS], xb_pairs_key;

/* What the section [rating] has for a benchmark. Its only key is `rules`. */
extern const xb_benchmark xb_rating_benchmark;

/* Gives [rating], and then a section for each benchmark. */
xb_benchmark_lister xb_limits_section;

/* Both refuse a file without sections, and a section without limits. `path` may be "-" for standard input. */
xb_status xb_load_limits(xb_deck *limits, const char *path, xb_error *error);
xb_status xb_parse_limits(xb_deck *limits, const char *name, const char *text, xb_error *error);

static inline bool xb_sets_limit(const xb_section *section, xb_limit limit) {
    return section->settings[limit].count > 0;
}

/* In GB/s, GFLOP/s or seconds, or as a fraction. */
static inline double xb_bound_of(const xb_section *section, xb_limit limit) {
    return section->settings[limit].values->real;
}

static inline bool xb_is_upper_limit(xb_limit limit) {
    return limit >= XB_MAX_SECONDS;
}

static inline bool xb_is_worse(xb_limit limit, double figure, double other) {
    return xb_is_upper_limit(limit) ? figure > other : figure < other;
}

#endif
