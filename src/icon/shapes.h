/* The launch shapes among which an ICON kernel is tuned. */
#ifndef XB_ICON_SHAPES_H
#define XB_ICON_SHAPES_H

#include "icon/variant.h"

typedef struct {
    unsigned group_size, resident_groups;
    uint64_t groups;
    char name[64];
} xb_icon_shape;

/* Whether it evaluates kernels/icon/formulas.h, and not terms.h. */
static inline bool xb_is_direct(const xb_icon_variant *variant) {
    return variant->naive || variant->by_level;
}

/* Fills in the variant's tile and team for a shape from 0 up, in order of preference. False after the last. */
bool xb_shape_variant(xb_icon_variant *variant, size_t real_size, bool on_host, size_t number, xb_icon_shape *shape);

#endif
