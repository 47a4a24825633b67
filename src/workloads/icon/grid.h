/* A triangular grid on the host, in its own numbering: that of its file, or of its generator. */
#ifndef XB_ICON_GRID_H
#define XB_ICON_GRID_H

#include "comm/halo/map.h"
#include "icon/tables.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A torus of x by y vertices, on which (x, j) is the vertex (0, j + twist). */
typedef struct {
    uint32_t x, y, twist;
} xb_torus;

/* x by y vertices of a torus, from (i, j). */
typedef struct {
    uint32_t i, j, x, y;
} xb_box;

static inline bool xb_box_holds(xb_box box, uint32_t i, uint32_t j) {
    return i - box.i < box.x && j - box.j < box.y;
}

/* A rank's block of a torus is surrounded by this many rows of other ranks' vertices. */
enum { XB_BLOCK_PADDING = 3 };

/* An element may be this rank's own, be computed by the stage for its kind, be read as an input, and be computed from
   the halo. */
enum { XB_OWNED = 1, XB_COMPUTED = 2, XB_READ = 4, XB_WAITS = 8 };

/* How a rank's grid lies in the whole; icon/part.h makes it. */
typedef struct {
    uint64_t *number[KINDS];
    uint32_t *owner[KINDS], *on_curve[KINDS]; /* the latter is NULL for a block */
    uint8_t *role[KINDS];
    uint32_t computed[KINDS], inner[KINDS]; /* the inner ones do not wait */
    xb_box box[KINDS];                      /* of a block: the vertices that own what is computed */
    xb_halo_list sent[KINDS], received[KINDS];
} xb_icon_part;

/* Starts zeroed, and is freed whether or not filling it succeeded. */
typedef struct {
    uint32_t count[KINDS];
    uint32_t *table[KINDS]; /* e2c2v, v2e and c2v, row after row */
    float (*direction)[3];  /* each vertex as seen from the centre of the sphere, or NULL */

    xb_torus torus; /* zero unless the grid is one */
    /* Where the numbering is not the torus's own: each element's number on the torus, and for each slot on the torus
       the slot of the grid's row. */
    uint32_t *torus_number[KINDS];
    uint8_t *own_slot[KINDS];

    xb_icon_part *part; /* NULL on one rank */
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

/* The element's number in the whole grid, by which the inputs go. */
static inline uint64_t xb_whole_number(const xb_icon_grid *grid, unsigned kind, uint32_t element) {
    return grid->part ? grid->part->number[kind][element] : element;
}

static inline uint32_t xb_number_on_torus(const xb_icon_grid *grid, unsigned kind, uint32_t element) {
    return grid->torus_number[kind] ? grid->torus_number[kind][element] : element;
}

static inline bool xb_has_role(const xb_icon_grid *grid, unsigned kind, uint32_t element, uint8_t role) {
    return !grid->part || grid->part->role[kind][element] & role;
}

static inline bool xb_has_both_cells(const xb_icon_grid *grid, uint32_t edge) {
    return xb_icon_row(grid, EDGES, edge)[2] != MISSING && xb_icon_row(grid, EDGES, edge)[3] != MISSING;
}

#endif
