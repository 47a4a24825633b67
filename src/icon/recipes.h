/* The index tables of the fused kernels, whose format is in kernels/icon/tables.h. They hold no coefficients. */
#ifndef XB_ICON_RECIPES_H
#define XB_ICON_RECIPES_H

#include "icon/numbering.h"

/* Starts zeroed, and `words` is freed whether or not writing succeeded. */
typedef struct {
    uint32_t ring, star; /* the largest of any unit; smaller ones are padded with terms whose weights stay 0 */
    uint32_t units;
    uint32_t *words;
} xb_recipes;

xb_status xb_write_recipes(xb_recipes *recipes, const xb_icon_case *c, const xb_numbering *numbering, xb_error *error);

#endif
