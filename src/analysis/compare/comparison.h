/* Side B against side A, as a record that docs/comparing.md describes. Every view is drawn from it. */
#ifndef XB_ANALYSIS_COMPARE_COMPARISON_H
#define XB_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/collection.h"

#include <stdio.h>

/* The launches of one backend. */
typedef struct {
    const xb_collection *results;
    const char *backend;
} xb_side;

typedef struct {
    xb_side a, b; /* without backends, all that can be are paired; the same results on both sides compare backends */
    double margin;
} xb_question;

static inline bool xb_is_against_reference(const xb_question *question) {
    return question->a.results->results->reference || question->b.results->results->reference;
}

/* The reason of a small problem that does not count against a reference. */
#define XB_EXCUSED "not counted"

/* The caller deletes the comparison, also after a failure. */
xb_status xb_compare(const xb_question *question, cJSON **comparison, xb_error *error);

/* Fills one entry of its `pairs`. */
xb_status xb_compare_pair(const xb_question *question, cJSON *described, xb_error *error);

/* Whether some pair has the same backend on both sides. Further backends of a side then do not count. */
bool xb_shares_backend(const cJSON *comparison);

/* The exit code that the verdict asks for. */
xb_status xb_outcome_of(const cJSON *comparison);

xb_status xb_print_comparison(const cJSON *comparison, FILE *stream, xb_error *error);
void xb_print_comparison_as_csv(const cJSON *comparison, FILE *stream);

#endif
