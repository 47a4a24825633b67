/* The matrices of all levels on a device, and the vectors that every HPCG benchmark needs. */
#ifndef XB_HPCG_SYSTEM_H
#define XB_HPCG_SYSTEM_H

#include "device/device.h"
#include "workloads/hpcg/halo.h"
#include "workloads/hpcg/kernels.h"

/* A kernel, and the rows that one of its groups takes. */
typedef struct {
    xb_kernel *kernel;
    unsigned group_rows;
} xb_row_kernel;

typedef struct {
    xb_device *device;
    xb_hpcg_layout layout;
    const xb_buffer *values, *columns, *diagonal, *partners;
    const xb_buffer *b, *partials;
    xb_row_kernel generate, clear, halo_correction;
    xb_hpcg_halo halos[XB_HPCG_LEVELS]; /* empty on one rank */
} xb_hpcg_system;

/* The device memory of a system and this many more vectors. */
uint64_t xb_hpcg_device_bytes(const xb_hpcg_layout *layout, unsigned vectors);

/* Allocates the system and enqueues its generation. */
xb_status xb_hpcg_system_create(xb_hpcg_system *system, xb_device *device, const xb_hpcg_layout *layout,
                                xb_error *error);

/* A kernel that kept HPCG's entries in fp32, or did not load them, would get them right. It does not get these
   multiples of them right. */
#define XB_HPCG_TEST_SCALE (4.0 / 3)

/* Generates b again, and the matrices times `scale`. */
xb_status xb_hpcg_generate(const xb_hpcg_system *system, double scale, xb_error *error);

/* Creates a vector with zeros on every level; and zeroes one level of a vector. */
xb_status xb_hpcg_vector_create(const xb_hpcg_system *system, const xb_buffer **vector, xb_error *error);
xb_status xb_hpcg_clear(const xb_hpcg_system *system, const xb_buffer *vector, unsigned level, xb_error *error);

/* Adds the terms of x's halo that a PRODUCT, a RESTRICT or the SAVE_UPPER steps have left out: to `out`, which is y or
   the saved sums, and to the coarse r. A product leaves further partial sums from `first_partial`. */
typedef struct {
    const xb_buffer *out, *r, *x;
    unsigned stage, level, first_partial;
} xb_halo_terms;

xb_status xb_hpcg_add_halo_terms(const xb_hpcg_system *system, xb_halo_terms terms, xb_error *error);

/* Kernels do not depend on the extents, so that compiling them is no part of HPCG's set-up. */
xb_status xb_hpcg_build(const xb_hpcg_system *system, const xb_kernel_spec *spec, unsigned item_rows,
                        xb_row_kernel *kernel, xb_error *error);

/* Builds one of the kernels in kernels/hpcg/update.cl. */
xb_status xb_hpcg_build_update(const xb_hpcg_system *system, const char *name, xb_host_kernel host,
                               xb_row_kernel *kernel, xb_error *error);

/* Whether a level's matrix is too large to stay in the cache between passes. */
bool xb_hpcg_exceeds_cache(const xb_hpcg_system *system, unsigned level);

static inline unsigned xb_groups_for(const xb_row_kernel *kernel, unsigned rows) {
    return (rows + kernel->group_rows - 1) / kernel->group_rows;
}

static inline unsigned xb_level_rows(const xb_hpcg_system *system, unsigned level) {
    return COLOURS * system->layout.levels[level].colour_rows;
}

#endif
