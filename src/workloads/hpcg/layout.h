/* Where each level's rows are on a device, as kernels/hpcg/tables.h describes it. */
#ifndef XB_HPCG_LAYOUT_H
#define XB_HPCG_LAYOUT_H

#include "device/driver.h"
#include "hpcg/tables.h"
#include "workloads/hpcg/mesh.h"
#include "workloads/hpcg/problem.h"

/* Counts are right for any box. The levels' own numbers hold only if xb_hpcg_can_be_numbered. */
typedef struct {
    xb_box box;
    unsigned level_count;
    xb_hpcg_level levels[XB_HPCG_LEVELS];
    uint64_t rows, columns, partners; /* totals over all levels */
} xb_hpcg_layout;

/* The extents are multiples of 8, so the finest level has no unused row. */
xb_hpcg_layout xb_hpcg_lay_out(xb_box box, unsigned level_count, const xb_device_info *device);

/* Processors gather by signed 32-bit indices. */
static inline bool xb_hpcg_can_be_numbered(const xb_hpcg_layout *layout) {
    return layout->columns <= INT32_MAX;
}

static inline uint64_t xb_hpcg_vector_bytes(const xb_hpcg_layout *layout) {
    return layout->columns * sizeof(double);
}

static inline uint64_t xb_hpcg_value_bytes(const xb_hpcg_layout *layout) {
    return layout->rows * ROW_SLOTS * sizeof(double);
}

static inline bool xb_hpcg_has_halo(const xb_hpcg_layout *layout) {
    return layout->columns > layout->rows;
}

/* The points in a level's halo. */
uint64_t xb_hpcg_halo_points(xb_box box);

/* The pairs of slots that a row of one colour has for columns of another. */
unsigned xb_hpcg_pairs_between(const xb_hpcg_level *level, unsigned colour, unsigned other);

/* The pairs of slots that a row has for columns of all earlier colours. */
unsigned xb_hpcg_lower_pairs(const xb_hpcg_level *level, unsigned colour);

#endif
