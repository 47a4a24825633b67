/* A case's halos on a device, and which tiles can be computed while they are on their way. */
#ifndef XB_ICON_OVERLAP_H
#define XB_ICON_OVERLAP_H

#include "comm/halo/halo.h"
#include "workloads/icon/numbering.h"
#include "workloads/icon/variant.h"

/* `array` is XB_EDGE_INPUT or XB_VERTEX_INPUT. */
xb_status xb_create_input_halo(xb_halo *halo, xb_device *device, const xb_icon_case *c, unsigned array,
                               const xb_numbering *numbering, xb_error *error);

/* The tiles that read no halo. Unstructured patches are not tiles of one size, so their number is given. */
xb_icon_pass xb_inner_pass(const xb_icon_case *c, const xb_icon_variant *variant, uint32_t inner_patches);

static inline xb_icon_pass xb_whole_pass(const xb_icon_variant *variant) {
    return (xb_icon_pass){.across = variant->tiles, .inner_i = variant->tiles, .inner_j = 1, .tiles = variant->tiles};
}

static inline xb_icon_pass xb_border_pass(xb_icon_pass inner, const xb_icon_variant *variant) {
    inner.is_border = 1;
    inner.tiles = variant->tiles - inner.tiles;
    return inner;
}

#endif
