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

/* As a benchmark's check_inputs, create_problem and free_problem. */
xb_status xb_check_qcd_inputs(const xb_value *parameters, xb_error *error);
xb_status xb_create_qcd_problem(const xb_value *parameters, uint64_t seed, void **created, xb_error *error);
void xb_free_qcd_problem(void *problem);

/* Adds what the problem and the numbering of its sites ask for. */
void xb_add_problem_needs(xb_needs *needs, const xb_qcd_layout *layout, const xb_device_info *device);

/* After a check has used the links: observes the plaquette, and fails if a file could not be read. */
xb_status xb_observe_gauge(const xb_qcd_problem *problem, xb_validation *validation, xb_error *error);

#endif
