/* Runs the text under kernels/icon on the cpu backend. The file that includes this says what a `value` is: how many
   levels (LEVEL_STEP), and how they are loaded and stored. */
#ifndef XB_ICON_SIMD_TILES_H
#define XB_ICON_SIMD_TILES_H

#include "icon/variant.h"

#define XB_GLOBAL
#define XB_SHARED_POINTER
#define XB_UNROLL_TERMS
#define XB_UNROLL_FOLD
#define XB_UNROLL_SPOKES _Pragma("GCC unroll 1")
#define XB_UNROLL_CORNERS _Pragma("GCC unroll 1")
typedef uint64_t offset_t;

/* Every function that uses these has the scope `s`. */
#define VARIANT ((const xb_icon_variant *)s->variant)
#define FIRST ((int)VARIANT->first)
#define LAST ((int)VARIANT->last)
#define STRUCTURED VARIANT->structured
#define PERIODIC VARIANT->periodic
#define PER_ORIENTATION VARIANT->per_orientation
#define BY_LEVEL VARIANT->by_level
#define NARROW_IN (REAL_SIZE == 8 && VARIANT->narrow_in)
#define NARROW_OUT (REAL_SIZE == 8 && VARIANT->narrow_out)
#define EVICT_FIRST VARIANT->evict_first
#define LEVELS VARIANT->levels
#define COLUMN VARIANT->column
#define EDGE_ROWS VARIANT->edge_rows
#define VERTEX_ROWS VARIANT->vertex_rows
#define CELL_ROWS VARIANT->cell_rows
#define LX ((int)VARIANT->x)
#define LY ((int)VARIANT->y)
#define TWIST ((int)VARIANT->twist)
#define MARGIN VARIANT->margin
#define BOX_X VARIANT->box_x
#define BOX_Y VARIANT->box_y
#define UNITS VARIANT->units
#define OWNED_UNITS VARIANT->owned_units
#define RING VARIANT->ring
#define STAR VARIANT->star
#define OUTPUTS VARIANT->outputs
#define TILE_I VARIANT->tile_i
#define TILE_J VARIANT->tile_j

#define HORIZONTAL (LEVEL_STEP == 1 && VARIANT->horizontal)
#define SKIP_ZEROS true
#define PACK 1U
#define BATCH 4U
#define IN_COLUMN(level) true
#define ROOM_FOR_RING XB_LARGEST_RING
#define ROOM_FOR_STAR XB_LARGEST_STAR
#define ROOM_FOR_OUTPUTS 2U

#include "icon/formulas.h"
#include "icon/terms.h"

XB_FUNCTION void sum_column(const scope *s, const terms *t, unsigned outputs) {
    unsigned level = 0;
    for (; level + (BATCH - 1) * LEVEL_STEP < LEVELS; level += BATCH * LEVEL_STEP)
        sum_terms(s, t, level, BATCH, outputs);
    for (; level < LEVELS; level += LEVEL_STEP)
        sum_terms(s, t, level, 1, outputs);
}

static void run_weighted(const scope *s, element unit) {
    terms t;
    if (FIRST == LAST) {
        for (unsigned slot = 0; slot < SLOTS_OF(LAST); slot++)
            weigh_slot(s, unit, slot, &t);
    } else {
        for (unsigned place = 0; place < STAR; place++)
            fold_edge(s, unit, place, &t);
        for (unsigned place = 0; place < RING; place++)
            fold_vertex(s, unit, place, &t);
        for (unsigned place = 0; place < STAR; place++)
            fold_z(s, place, &t);
    }
    if (OUTPUTS == 1)
        sum_column(s, &t, 1);
    else
        sum_column(s, &t, 2);
}

static void run_direct(const scope *s, element unit, unsigned first_level, unsigned end) {
    for (unsigned level = first_level; level < end; level += LEVEL_STEP)
        write_output(s, unit, level);
}

/* The naive schedule follows memory, so in the horizontal layout it goes over the tiles once for each level. */
static void run_tiles(const void *variant, const xb_argument *arguments) {
    void *a[11];
    for (size_t i = 0; i < sizeof a / sizeof *a; i++)
        a[i] = arguments[i].buffer->handle;
    const scope whole = {a[0], a[1], a[2], a[3], {a[4], a[5], a[6]}, {a[7], a[8], a[9]}, a[10], variant}, *s = &whole;
    const uint64_t tiles = VARIANT->tiles, sweeps = VARIANT->naive && HORIZONTAL ? LEVELS : 1;
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (uint64_t job = 0; job < sweeps * tiles; job++) {
            const unsigned tile = (unsigned)(job % tiles), level = (unsigned)(job / tiles);
            for (unsigned n = 0; n < TILE_UNITS; n++) {
                const element unit = unit_of(s, tile, n);
                if (unit.missing)
                    continue;
                if (VARIANT->naive || BY_LEVEL)
                    run_direct(s, unit, level, sweeps > 1 ? level + 1 : LEVELS);
                else
                    run_weighted(s, unit);
            }
        }
        fence_streaming();
    }
}

#endif
