/* The gauge field and the source of a case, which all its backends share. */
#ifndef XB_QCD_BENCHMARKS_PROBLEM_H
#define XB_QCD_BENCHMARKS_PROBLEM_H

#include "harness/benchmark.h"
#include "workloads/qcd/benchmarks/keys.h"
#include "workloads/qcd/io/reader.h"
#include "workloads/qcd/lattice/transformation.h"

typedef struct {
    xb_transformation fields;
    xb_gauge_file file; /* if it has a path */
    xb_value path;
    double plaquette;
} xb_qcd_problem;

#define XB_QCD_PROBLEM_FUNCTIONS                                                                                       \
    .check_inputs = xb_check_qcd_inputs, .create_problem = xb_create_qcd_problem, .free_problem = xb_free_qcd_problem
xb_status xb_check_qcd_inputs(const xb_value *parameters, xb_error *error);
xb_status xb_create_qcd_problem(const xb_value *parameters, uint64_t seed, void **created, xb_error *error);
void xb_free_qcd_problem(void *problem);

/* Adds what the problem and the numbering of its sites ask for. */
void xb_add_problem_needs(xb_needs *needs, const xb_qcd_layout *layout, const xb_device_info *device);

/* After a check has used the links: observes the plaquette, and fails if a file could not be read. */
xb_status xb_observe_gauge(const xb_qcd_problem *problem, xb_validation *validation, xb_error *error);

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
