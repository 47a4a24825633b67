/* Runs the text under kernels/icon on the cpu backend. The file that includes this says what a `value` is: how many
   levels (LEVEL_STEP), and how they are loaded and stored. */
#ifndef XB_ICON_SIMD_TILES_H
#define XB_ICON_SIMD_TILES_H

#include "workloads/icon/simd/names.h"

#include "icon/formulas.h"
#include "icon/patches.h"

XB_FUNCTION void write_column(const scope *s, const terms *t, unsigned outputs) {
    unsigned level = 0;
    for (; level + (BATCH - 1) * LEVEL_STEP < LEVELS; level += BATCH * LEVEL_STEP)
        write_sums(s, t, level, BATCH, outputs);
    for (; level < LEVELS; level += LEVEL_STEP)
        write_sums(s, t, level, 1, outputs);
}

XB_FUNCTION void fold_all(const scope *s, element vertex, terms *t) {
    for (unsigned place = 0; place < RING; place++)
        fold_ring(s, vertex, place, t);
    for (unsigned slot = 0; slot < STAR; slot++)
        fold_star(s, vertex, slot, t);
}

/* A processor finds the way along a long column by itself, but not from one column to the next. So terms are
   prepared AHEAD elements early, and the start of each new column is prefetched. */
enum { AHEAD = 4, MAX_PREFETCH = 1024, REMEMBERED = 256 };

/* The columns that a thread has asked for lately, by kind and by their lowest bits. */
typedef struct {
    unsigned index[2][REMEMBERED];
} recent_columns;

XB_FUNCTION void prefetch_column(const scope *s, recent_columns *recent, int kind, unsigned index) {
    unsigned *known = &recent->index[kind][index % REMEMBERED];
    if (*known == index || HORIZONTAL)
        return;
    *known = index;
    const size_t size = IS_NARROW(kind) ? sizeof(float) : sizeof(scalar);
    for (unsigned part = 0; part < (kind == EDGES ? 1 : 2); part++) {
        const char *column =
            (const char *)(kind == EDGES ? s->on_edges : s->on_vertices) + field_offset(s, kind, part, index, 0) * size;
        for (size_t at = 0; at < COLUMN * size && at < MAX_PREFETCH; at += 64)
            __builtin_prefetch(column + at);
    }
}

XB_FUNCTION void prepare_terms(const scope *s, element target, terms *t, recent_columns *recent) {
    if (FIRST != LAST)
        fold_all(s, target, t);
    const unsigned slots = FIRST == LAST ? SLOTS_OF(LAST) : 0;
    XB_UNROLL
    for (unsigned slot = 0; slot < slots; slot++)
        weigh_slot(s, target, slot, t);
    for (unsigned place = 0; !target.missing && place < RING + STAR; place++)
        prefetch_column(s, recent, place < RING ? VERTICES : EDGES, t->source[place]);
}

XB_FUNCTION void run_weighted(const scope *s, unsigned tile, recent_columns *recent) {
    terms queue[AHEAD];
    for (unsigned n = 0; n < TILE_ELEMENTS + AHEAD; n++) {
        terms *t = &queue[n % AHEAD];
        if (n >= AHEAD && t->target != MISSING)
            write_column(s, t, LAST == VERTICES ? 2 : 1);
        if (n < TILE_ELEMENTS)
            prepare_terms(s, tile_element(s, tile, n), t, recent);
    }
}

/* A patch keeps pu and pv for this many values of each column. */
enum { SLAB = 16 };

XB_FUNCTION void keep_sums(const scope *s, const terms *t, unsigned level, unsigned packs, value (*kept)[2]) {
    const sums total = sum_terms(s, t, level, packs, 2);
    for (unsigned b = 0; b < packs; b++)
        kept[b][0] = total.sum[0][b][0], kept[b][1] = total.sum[1][b][0];
}

XB_FUNCTION void run_patch(const scope *s, unsigned patch, recent_columns *recent) {
    terms of_vertex[XB_LARGE_PATCH];
    value wind[XB_LARGE_PATCH][SLAB][2];
    for (unsigned n = 0; n < AHEAD; n++)
        prepare_terms(s, patch_vertex(s, patch, n), &of_vertex[n], recent);
    for (unsigned first = 0; first < LEVELS; first += SLAB * LEVEL_STEP) {
        const unsigned left = (LEVELS - first + LEVEL_STEP - 1) / LEVEL_STEP, count = left < SLAB ? left : SLAB;
        for (unsigned n = 0; n < XB_LARGE_PATCH; n++) {
            if (first == 0 && n + AHEAD < XB_LARGE_PATCH)
                prepare_terms(s, patch_vertex(s, patch, n + AHEAD), &of_vertex[n + AHEAD], recent);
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

static void run_direct(const scope *s, unsigned tile, unsigned first_level, unsigned end) {
    for (unsigned n = 0; n < TILE_ELEMENTS; n++) {
        const element target = tile_element(s, tile, n);
        for (unsigned level = first_level; !target.missing && level < end; level += LEVEL_STEP)
            write_output(s, target, level);
    }
}

/* With `first` and `last` constants, the compiler makes a loop for each stencil. */
XB_FUNCTION void run_stages(const scope *any, unsigned first, unsigned last, unsigned tile, recent_columns *recent) {
    xb_icon_variant variant = *(const xb_icon_variant *)any->variant;
    variant.first = first, variant.last = last;
    variant.star = first != last || last == VERTICES ? 6 : last == EDGES;
    variant.ring = first != last ? variant.ring : last == VERTICES ? 0 : SLOTS_OF(last);
    scope known = *any;
    known.variant = &variant;
    if (first != last && last == CELLS)
        run_patch(&known, tile, recent);
    else
        run_weighted(&known, tile, recent);
}

static void run_kloop(const scope *s, unsigned tile, recent_columns *recent) {
    if (FIRST != LAST && LAST == CELLS)
        run_stages(s, EDGES, CELLS, tile, recent);
    else if (FIRST != LAST)
        run_stages(s, EDGES, VERTICES, tile, recent);
    else if (LAST == EDGES)
        run_stages(s, EDGES, EDGES, tile, recent);
    else if (LAST == VERTICES)
        run_stages(s, VERTICES, VERTICES, tile, recent);
    else
        run_stages(s, CELLS, CELLS, tile, recent);
}

/* The naive schedule follows memory, so in the horizontal layout it goes over the tiles once for each level. */
static void run_tiles(const void *variant, const xb_argument *arguments) {
    const xb_icon_arguments *a = XB_NAMED(xb_icon_arguments, arguments);
    const scope whole = {xb_address(a->out),
                         xb_address(a->on_edges),
                         xb_address(a->on_vertices),
                         xb_address(a->lengths),
                         {xb_address(a->ab), xb_address(a->c1c2), xb_address(a->d1d2)},
                         {xb_address(a->e2c2v), xb_address(a->v2e), xb_address(a->c2v)},
                         xb_address(a->fused_indices),
                         xb_address(a->patches),
                         variant};
    const scope *s = &whole;
    const xb_icon_pass *pass = a->pass.value;
    const uint64_t tiles = pass->tiles, sweeps = VARIANT->naive && HORIZONTAL ? LEVELS : 1;
#pragma omp parallel
    {
        recent_columns recent = {0};
#pragma omp for schedule(static) nowait
        for (uint64_t job = 0; job < sweeps * tiles; job++) {
            const unsigned tile = tile_in_pass(s, pass, (unsigned)(job % tiles)), level = (unsigned)(job / tiles);
            if (xb_is_direct(VARIANT))
                run_direct(s, tile, level, sweeps > 1 ? level + 1 : LEVELS);
            else
                run_kloop(s, tile, &recent);
        }
        fence_streaming();
    }
}

#endif
