/* What the checks of all QCD benchmarks share. */
#ifndef XB_QCD_BENCHMARKS_COMPARISON_H
#define XB_QCD_BENCHMARKS_COMPARISON_H

#include "harness/benchmark.h"
#include "workloads/qcd/benchmarks/keys.h"

/* The error allowed in a short sum of products of stored numbers near 1. `precision` is a number of that key. */
static inline double xb_storage_error(uint64_t precision) {
    return precision == XB_HALF ? 1e-3 : xb_rounding_limit(precision);
}

/* In fixed point the damaged word is a scale, and the damage must stand out from the coarser rounding. */
static inline xb_output xb_vector_output(const xb_qcd_layout *layout, const xb_buffer *buffer, double magnitude) {
    return (xb_output){.buffer = buffer,
                       .real_size = layout->real_size,
                       .element = xb_last_word(layout, layout->vectors - 1),
                       .magnitude = layout->fixed_point ? 20 * magnitude : magnitude};
}

#endif
