/* A case of staggered.cg or wilson.cg: its keys, what they come to, and its work. */
#ifndef XB_QCD_BENCHMARKS_CG_CASE_H
#define XB_QCD_BENCHMARKS_CG_CASE_H

#include "workloads/qcd/benchmarks/keys.h"
#include "workloads/qcd/solvers/solver.h"

enum { XB_MAX_BATCHES = 3 * XB_MAX_SPINS };

extern const xb_key xb_staggered_cg_keys[], xb_wilson_cg_keys[];

/* The columns are solved for in batches of the layouts' vectors. The last batch is filled up with zeros. */
typedef struct {
    xb_solver_layouts layouts;
    xb_couplings couplings;
    xb_solve_request request;
    bool has_point_source;
    unsigned columns, batches;
} xb_cg_case;

/* As a benchmark's plan. The work is for a guess at the iterations. */
xb_needs xb_plan_cg(xb_value *parameters, const xb_action *action, const xb_device_info *device);

/* Takes planned parameters. */
xb_cg_case xb_cg_case_of(const xb_value *parameters, const xb_action *action, const xb_device_info *device);

/* The count that a case asks for, or 0 if it solves to a tolerance. */
uint64_t xb_fixed_iterations(const xb_value *parameters);
double xb_asked_tolerance(const xb_value *parameters);

/* As a benchmark's list_checks. */
void xb_list_cg_checks(const xb_value *parameters, xb_check_list *list);

/* A batch loads the links once for each iteration of its slowest column. */
void xb_count_cg_work(const xb_cg_case *c, uint64_t batch_iterations, uint64_t column_iterations, xb_needs *needs);

#endif
