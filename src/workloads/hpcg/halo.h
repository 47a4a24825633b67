/* A level's halo, and the rows that reach into it. */
#ifndef XB_HPCG_HALO_H
#define XB_HPCG_HALO_H

#include "comm/halo/halo.h"
#include "workloads/hpcg/layout.h"

typedef struct {
    xb_halo all, coarse; /* `coarse` has only the points that the next level has too */
    const xb_buffer *rows;
    unsigned row_count;
} xb_hpcg_halo;

/* An upper bound on the device memory of all levels' halos. */
uint64_t xb_hpcg_halo_bytes(const xb_hpcg_layout *layout);

xb_status xb_hpcg_halo_create(xb_hpcg_halo *halo, xb_device *device, const xb_hpcg_layout *layout, unsigned level,
                              xb_error *error);

#endif
