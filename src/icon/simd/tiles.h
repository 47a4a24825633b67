/* Runs the text under kernels/icon on the cpu backend. The file that includes this says what a `value` is: how many
   levels (LEVEL_STEP), and how they are loaded and stored. */
#ifndef XB_ICON_SIMD_TILES_H
#define XB_ICON_SIMD_TILES_H

#include "icon/variant.h"

#define XB_GLOBAL
#define XB_SHARED_POINTER
#define XB_UNROLL_TERMS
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
#define STREAM_OUT VARIANT->stream_out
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
#define COMPUTED VARIANT->computed
#define RING VARIANT->ring
#define STAR VARIANT->star
#define TILE_I VARIANT->tile_i
#define TILE_J VARIANT->tile_j

#define HORIZONTAL (LEVEL_STEP == 1 && VARIANT->horizontal)
#define PACK 1U
#define BATCH 4U
#define IN_COLUMN(level) true
#define ROOM_FOR_RING LARGEST_RING
#define ROOM_FOR_STAR 6U
#define ROOM_FOR_OUTPUTS 2U

#include "icon/formulas.h"
#include "icon/patches.h"

XB_FUNCTION void write_column(const scope *s, const terms *t, unsigned outputs) {
    unsigned level = 0;
    for (; level + (BATCH - 1) * LEVEL_STEP < LEVELS; level += BATCH * LEVEL_STEP)
        write_sums(s, t, level, BATCH, outputs);
    for (; level < LEVELS; level += LEVEL_STEP)
        write_sums(s, t, level, 1, outputs);
}

static void fold_all(const scope *s, element vertex, terms *t) {
    for (unsigned place = 0; place < RING; place++)
        fold_ring(s, vertex, place, t);
    for (unsigned slot = 0; slot < STAR; slot++)
        fold_star(s, vertex, slot, t);
}

static void run_weighted(const scope *s, element target) {
    terms t;
    if (FIRST != LAST)
        fold_all(s, target, &t);
    for (unsigned slot = 0; FIRST == LAST && slot < SLOTS_OF(LAST); slot++)
        weigh_slot(s, target, slot, &t);
    if (LAST == VERTICES)
        write_column(s, &t, 2);
    else
        write_column(s, &t, 1);
}

/* A patch keeps pu and pv for this many values of each column. */
enum { SLAB = 4 * BATCH };

XB_FUNCTION void keep_sums(const scope *s, const terms *t, unsigned level, unsigned packs, value (*kept)[2]) {
    const sums total = sum_terms(s, t, level, packs, 2);
    for (unsigned b = 0; b < packs; b++)
        kept[b][0] = total.sum[0][b][0], kept[b][1] = total.sum[1][b][0];
}

static void run_patch(const scope *s, unsigned patch) {
    terms of_vertex[XB_LARGE_PATCH];
    value wind[XB_LARGE_PATCH][SLAB][2];
    for (unsigned n = 0; n < XB_LARGE_PATCH; n++)
        fold_all(s, patch_vertex(s, patch, n), &of_vertex[n]);
    for (unsigned first = 0; first < LEVELS; first += SLAB * LEVEL_STEP) {
        const unsigned left = (LEVELS - first + LEVEL_STEP - 1) / LEVEL_STEP, count = left < SLAB ? left : SLAB;
        for (unsigned n = 0; n < XB_LARGE_PATCH; n++) {
            unsigned k = of_vertex[n].target == MISSING ? count : 0;
            for (; k + BATCH <= count; k += BATCH)
                keep_sums(s, &of_vertex[n], first + k * LEVEL_STEP, BATCH, wind[n] + k);
            for (; k < count; k++)
                keep_sums(s, &of_vertex[n], first + k * LEVEL_STEP, 1, wind[n] + k);
        }
        for (unsigned n = 0; n < PATCH_CELLS; n++) {
            cell_terms cell;
            weigh_cell(s, patch, n, &cell);
            for (unsigned k = 0; cell.target != MISSING && k < count; k++)
                write_cell(s, &cell, wind[0][k], 2 * SLAB, 1, first + k * LEVEL_STEP);
        }
    }
}

static void run_tile(const scope *s, unsigned tile, unsigned first_level, unsigned end) {
    for (unsigned n = 0; n < TILE_ELEMENTS; n++) {
        const element target = tile_element(s, tile, n);
        if (target.missing)
            continue;
        if (xb_is_direct(VARIANT))
            for (unsigned level = first_level; level < end; level += LEVEL_STEP)
                write_output(s, target, level);
        else
            run_weighted(s, target);
    }
}

/* The naive schedule follows memory, so in the horizontal layout it goes over the tiles once for each level. */
static void run_tiles(const void *variant, const xb_argument *arguments) {
    void *a[12];
    for (size_t i = 0; i < sizeof a / sizeof *a; i++)
        a[i] = arguments[i].buffer->handle;
    const scope whole = {a[0], a[1], a[2], a[3], {a[4], a[5], a[6]}, {a[7], a[8], a[9]}, a[10], a[11], variant};
    const scope *s = &whole;
    const uint64_t tiles = VARIANT->tiles, sweeps = VARIANT->naive && HORIZONTAL ? LEVELS : 1;
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (uint64_t job = 0; job < sweeps * tiles; job++) {
            const unsigned tile = (unsigned)(job % tiles), level = (unsigned)(job / tiles);
            if (xb_goes_by_patches(VARIANT))
                run_patch(s, tile);
            else
                run_tile(s, tile, level, sweeps > 1 ? level + 1 : LEVELS);
        }
        fence_streaming();
    }
}

#endif
