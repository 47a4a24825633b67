/* A triangular grid on the host, in its own numbering: that of its file, or of its generator. */
#ifndef XB_ICON_GRID_H
#define XB_ICON_GRID_H

#include "base/error.h"
#include "icon/tables.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A torus of x by y vertices, on which (x, j) is the vertex (0, j + twist). */
typedef struct {
    uint32_t x, y, twist;
} xb_torus;

/* Starts zeroed, and is freed whether or not filling it succeeded. */
typedef struct {
    uint32_t count[KINDS];
    uint32_t *table[KINDS]; /* e2c2v, v2e and c2v, row after row */
    float (*direction)[3];  /* of each vertex from the centre of the sphere, or NULL */

    xb_torus torus; /* zero unless the grid is one */
    /* Where the numbering is not the torus's own: each element's number on the torus, and for each slot on the torus
       the slot of the grid's row. */
    uint32_t *torus_number[KINDS];
    uint8_t *own_slot[KINDS];
} xb_icon_grid;

/* The tables of edges from which e2c2v is made. Each has two slots. */
typedef struct {
    uint32_t *e2v, *e2c;
} xb_edge_tables;

/* Allocates the tables for the grid's counts. */
xb_status xb_icon_allocate_tables(xb_icon_grid *grid, xb_edge_tables *edges, xb_error *error);

/* Slots 0 and 1 are the edge's ends; 2 and 3 are the corners that face it in its first and second cell. */
void xb_icon_find_diamonds(xb_icon_grid *grid, const xb_edge_tables *edges);

void xb_icon_grid_free(xb_icon_grid *grid);

static inline uint32_t *xb_icon_row(const xb_icon_grid *grid, unsigned kind, uint64_t element) {
    return grid->table[kind] + element * SLOTS_OF(kind);
}

static inline bool xb_has_both_cells(const xb_icon_grid *grid, uint32_t edge) {
    return xb_icon_row(grid, EDGES, edge)[2] != MISSING && xb_icon_row(grid, EDGES, edge)[3] != MISSING;
}

#endif
