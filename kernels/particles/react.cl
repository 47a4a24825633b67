/* A group takes a tile of particles, OWN (1 or 2) to a work item, and leaves their terms in shared memory to be summed.
 */
#include "bits.h"
#include "memory.h"
#include "particles/reactions.h"
#if !SORTED
#include "atomic.h"
#endif

#define TILE (OWN * GROUP_SIZE)
#define RUN_LENGTH 16
#define RUNS (TILE / RUN_LENGTH)
#define NO_CELL 0xFFFFFFFFU

typedef struct {
    real terms[SUMS][RUN_LENGTH * (RUNS + 1)];
    unsigned cells[RUN_LENGTH * (RUNS + 1)], cell_before, cell_after;
} tile_terms;

/* Transposed and padded, so that neither neighbouring particles nor neighbouring runs share a bank. */
XB_FUNCTION unsigned place_of(unsigned particle) {
    return particle % RUN_LENGTH * (RUNS + 1) + particle / RUN_LENGTH;
}

XB_FUNCTION void load_own(real *to, const XB_GLOBAL real *from) {
    if (OWN == 2)
        load_reals_once(to, from, 2);
    else
        *to = load_real_once(from);
}

XB_FUNCTION void store_own(XB_GLOBAL real *to, real first, real last) {
    const real pair[2] = {first, last};
    if (OWN == 2)
        store_reals_once(to, pair, 2);
    else
        store_once(to, first);
}

/* Children stay in their parents' cells. */
XB_FUNCTION void copy_cells(unsigned *own, XB_GLOBAL unsigned *to, const XB_GLOBAL unsigned *from) {
    if (OWN == 2) {
        const uint2 both = *(XB_GLOBAL uint2 *)to = *(const XB_GLOBAL uint2 *)from;
        own[0] = both.x, own[1] = both.y;
    } else {
        *own = *to = *from;
    }
}

XB_FUNCTION void react_own(XB_SHARED_POINTER tile_terms *tile, XB_GLOBAL real *products,
                           XB_GLOBAL unsigned *child_cells, const XB_GLOBAL real *particles,
                           const XB_GLOBAL unsigned *cells, const XB_GLOBAL real *rates, real dt) {
    const offset_t first = (offset_t)xb_group() * TILE + (offset_t)OWN * xb_item();
    unsigned own_cells[2];
    real in[PARTICLE_REALS][2], gathered[OWN][RATE_REALS], out[OWN][CHILD_VELOCITY];
    XB_UNROLL
    for (int k = 0; k < PARTICLE_REALS; k++)
        load_own(in[k], particles + PARTICLE_AT(first, PARTICLE_REALS, k));
    copy_cells(own_cells, child_cells + first, cells + first);
    XB_UNROLL
    for (int i = 0; i < OWN; i++) {
        XB_UNROLL
        for (int k = 0; k < RATE_REALS; k += 2)
            load_reals(gathered[i] + k, rates + (offset_t)own_cells[i] * RATE_REALS + k, 2);
        tile->cells[place_of(OWN * xb_item() + i)] = own_cells[i];
    }
    /* What children inherit leaves first, which frees its registers. */
    XB_UNROLL
    for (int k = 0; k < 3; k++)
        store_own(products + PARTICLE_AT(first, PRODUCT_REALS, CHILD_VELOCITY + k), gathered[0][FLOW + k],
                  gathered[OWN - 1][FLOW + k]);
    XB_UNROLL
    for (int i = 0; i < OWN; i++) {
        const real particle[PARTICLE_REALS] = {in[0][i], in[1][i], in[2][i], in[3][i]};
        real terms[SUMS];
        react(REACTIONS, dt, particle, gathered[i], out[i], terms);
        XB_UNROLL
        for (int k = 0; k < SUMS; k++)
            tile->terms[k][place_of(OWN * xb_item() + i)] = terms[k];
    }
    XB_UNROLL
    for (int k = 0; k < CHILD_VELOCITY; k++)
        store_own(products + PARTICLE_AT(first, PRODUCT_REALS, k), out[0][k], out[OWN - 1][k]);
}

#if SORTED

/* Leaves the sum of what a run has of each cell in the place of its first particle. */
XB_FUNCTION void sum_run(XB_SHARED_POINTER tile_terms *tile, unsigned k, unsigned run) {
    real sum = 0;
    unsigned cell = tile->cells[place_of(run * RUN_LENGTH + RUN_LENGTH - 1)];
    XB_UNROLL
    for (int i = RUN_LENGTH - 1; i >= 0; i--) {
        const unsigned place = i * (RUNS + 1) + run, before = i > 0 ? tile->cells[place - (RUNS + 1)] : NO_CELL;
        sum += tile->terms[k][place];
        if (before != cell) {
            tile->terms[k][place] = sum;
            sum = 0;
        }
        cell = before;
    }
}

/* The first particle that the tile has of a cell adds up the runs. */
XB_FUNCTION void finish_particle(XB_SHARED_POINTER const tile_terms *tile, unsigned particle, XB_GLOBAL real *partials,
                                 XB_GLOBAL unsigned *spans) {
    const unsigned cell = tile->cells[place_of(particle)];
    const unsigned before = particle > 0 ? tile->cells[place_of(particle - 1)] : tile->cell_before;
    const unsigned after = particle < TILE - 1 ? tile->cells[place_of(particle + 1)] : tile->cell_after;
    if (cell != before)
        spans[(offset_t)cell * SPAN_WORDS + FIRST_TILE] = xb_group();
    if (cell != after)
        spans[(offset_t)cell * SPAN_WORDS + END_TILE] = xb_group() + 1;
    if (cell == before && particle > 0)
        return;
    real sums[SUMS];
    XB_UNROLL
    for (int k = 0; k < SUMS; k++)
        sums[k] = tile->terms[k][place_of(particle)];
    for (unsigned run = particle / RUN_LENGTH + 1; run < RUNS && tile->cells[run] == cell; run++) {
        XB_UNROLL
        for (int k = 0; k < SUMS; k++)
            sums[k] += tile->terms[k][run];
    }
    XB_UNROLL
    for (int k = 0; k < SUMS; k++)
        partials[((offset_t)xb_group() + cell) * SUMS + k] = sums[k];
}

#endif

XB_KERNEL particles_react(XB_OUT(real) products, XB_OUT(unsigned) child_cells, XB_OUT(real) partials,
                          XB_OUT(unsigned) spans, XB_IN(real) particles, XB_IN(unsigned) cells, XB_IN(real) rates,
                          real dt, unsigned tiles) {
    XB_SHARED tile_terms tile;
    const unsigned item = xb_item();
#if SORTED
    const offset_t first = (offset_t)xb_group() * TILE;
    const unsigned beside = item == 0 && xb_group() > 0                        ? cells[first - 1]
                            : item == GROUP_SIZE - 1 && xb_group() + 1 < tiles ? cells[first + TILE]
                                                                               : NO_CELL;
    react_own(&tile, products, child_cells, particles, cells, rates, dt);
    if (item == 0)
        tile.cell_before = beside;
    if (item == GROUP_SIZE - 1)
        tile.cell_after = beside;
    xb_barrier();
    if (item < SUMS * RUNS)
        sum_run(&tile, item / RUNS, item % RUNS);
    xb_barrier();
    for (unsigned i = 0; i < OWN; i++)
        finish_particle(&tile, OWN * item + i, partials, spans);
#else
    react_own(&tile, products, child_cells, particles, cells, rates, dt);
    xb_barrier();
    /* Neighbouring work items add to one cell, so that their additions share a transaction. */
    XB_UNROLL
    for (unsigned i = 0; i < OWN * SUMS; i++) {
        const unsigned term = i * GROUP_SIZE + item, place = place_of(term / SUMS), k = term % SUMS;
        add_atomically(partials + (offset_t)tile.cells[place] * SUMS + k, tile.terms[k][place]);
    }
#endif
}
