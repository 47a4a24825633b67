/* The staggered or Wilson Dslash on a device, from the sites of one parity to those of the other. */
#ifndef XB_QCD_ACTIONS_DSLASH_H
#define XB_QCD_ACTIONS_DSLASH_H

#include "comm/halo/exchange.h"
#include "harness/benchmark.h"
#include "workloads/qcd/actions/tiling.h"

/* On the cpu backend this many blocks give a partial sum, whatever the number of threads. */
enum { XB_CPU_GROUP_BLOCKS = 8 };

/* The caller sets all but the last three members. Must not move once it has a shape. */
typedef struct {
    xb_device *device;
    xb_qcd_layout layout;
    unsigned parity; /* of the output */
    const xb_buffer *links;
    xb_halo faces;     /* of the input */
    unsigned epilogue; /* EPILOGUE_STORE, or a step of CG */
    bool stream_out;   /* the output would leave the cache before it is read */
    xb_tiling tiling;
    xb_kernel *kernel;
    uint64_t groups;
} xb_dslash;

/* What the steps of CG need besides; see kernels/qcd/epilogue.h. */
typedef struct {
    const xb_buffer *own, *partials, *scalars;
    double diagonal, hopping;
} xb_dslash_step;

/* As a benchmark's use_config. */
xb_status xb_dslash_use_config(xb_dslash *dslash, size_t config, xb_config_name *name, xb_error *error);

/* The two halves of that, for a kernel that has a Dslash inside. The first is false when there are no more shapes. */
bool xb_dslash_choose_config(xb_dslash *dslash, size_t config, xb_config_name *name);
xb_kernel_spec xb_dslash_spec(const xb_dslash *dslash);

/* Each group gives one for each vector, in each pass. */
static inline uint64_t xb_dslash_partials(const xb_dslash *dslash) {
    return dslash->groups * PASSES_OF(xb_part_of(&dslash->layout).split);
}

/* The most that any shape has. */
uint64_t xb_max_dslash_partials(const xb_qcd_layout *layout);

/* `step` is NULL for EPILOGUE_STORE. */
xb_status xb_dslash_apply(const xb_dslash *dslash, const xb_buffer *out, const xb_buffer *in,
                          const xb_dslash_step *step, xb_error *error);

/* Bit 0 is set if this rank's forward hop along t crosses the antiperiodic boundary, and bit 1 if its backward one
 * does. */
static inline unsigned xb_time_boundaries(const xb_qcd_layout *layout) {
    return (unsigned)((layout->place.after[XB_T] == 0) | (layout->place.before[XB_T] == 0) << 1);
}

/* For one vector. */
static inline uint64_t xb_dslash_flops(const xb_qcd_layout *layout) {
    return xb_half_volume(layout) * (layout->spins == XB_WILSON_SPINS ? 1320 : 570);
}

/* Its variant is the xb_dslash. */
XB_DECLARE_HOST_KERNEL(xb_cpu_dslash);

#endif
