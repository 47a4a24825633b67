/* The closed and the open division. A result does not store its own, so a digest that is listed later applies to it. */
#ifndef XB_RESULT_DIVISION_H
#define XB_RESULT_DIVISION_H

#include "result/view.h"

typedef struct {
    const char *version, *sha256;
} xb_released_kernels;

/* Ends with NULLs. */
extern const xb_released_kernels xb_releases[];

/* Why the run is in the open division, or "" if it is in the closed one. */
const char *xb_why_open(const xb_run_view *run);

/* "closed" or "open", or "" under rules that have no divisions. */
const char *xb_division_of(const xb_run_view *run);

#endif
