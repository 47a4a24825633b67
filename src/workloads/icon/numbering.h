/* The order of a grid's elements on a device. Unstructured, the elements that a stage computes come first. */
#ifndef XB_ICON_NUMBERING_H
#define XB_ICON_NUMBERING_H

#include "workloads/icon/case.h"

/* Starts zeroed, and is freed whether or not filling it succeeded. */
typedef struct {
    const xb_icon_grid *grid;
    uint32_t *element[KINDS], *position[KINDS]; /* the grid's element at each position, and the inverse */
    /* Unstructured: the tables in positions, row after row. Missing entries are as kernels/icon/elements.h wants. */
    uint32_t *table[KINDS];
} xb_numbering;

xb_status xb_number_elements(xb_numbering *numbering, const xb_icon_grid *grid, const xb_icon_case *c, uint64_t seed,
                             xb_error *error);
void xb_numbering_free(xb_numbering *numbering);

/* Whether the stage that writes this kind computes the element, which is in the grid's own numbering. */
bool xb_is_computed(const xb_icon_grid *grid, const xb_icon_case *c, unsigned kind, uint32_t element);

#endif
