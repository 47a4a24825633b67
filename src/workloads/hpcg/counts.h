/* Flops and bytes: HPCG's nominal ones, which do not change with the work really done, and compulsory bytes. */
#ifndef XB_HPCG_COUNTS_H
#define XB_HPCG_COUNTS_H

#include "workloads/hpcg/mesh.h"
#include "workloads/hpcg/problem.h"

/* Counts are for the boxes of all ranks together. */
uint64_t xb_hpcg_nonzeros(xb_box box);

typedef struct {
    uint64_t flops, bytes, halo_bytes; /* halo bytes are what this box's rank sends */
} xb_hpcg_work;

/* The bytes are compulsory: each operator moves the entries and the vectors that it needs, once. */
xb_hpcg_work xb_hpcg_spmv_work(xb_box box);
xb_hpcg_work xb_hpcg_symgs_work(xb_box box);
xb_hpcg_work xb_hpcg_mg_work(xb_box box);
xb_hpcg_work xb_hpcg_set_work(xb_box box, uint64_t iterations);

/* The flops and bytes of one set, as HPCG counts them. The bytes are a model for its own file, and no real traffic. */
typedef struct {
    uint64_t flops[XB_PHASES], total_flops;
    uint64_t bytes_read, bytes_written;
} xb_hpcg_counts;

xb_hpcg_counts xb_hpcg_count_set(xb_box box, uint64_t iterations);

/* What HPCG's own data structures would take on one level. It goes by the box of rank 0. */
uint64_t xb_hpcg_model_memory(xb_box box, unsigned level, uint64_t sets);

/* What HPCG divides by: the time of the sets, with a tenth of the overhead for each, and the iteration penalty. */
double xb_hpcg_charged_seconds(double seconds, uint64_t sets, uint64_t iterations, double overhead_seconds);

#endif
