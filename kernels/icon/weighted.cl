/* The kloop schedule. A group puts the terms of its tile in shared memory, and then goes through the levels. */
#include "icon/team.h"

#define ROOM_FOR_RING (RING > 0 ? RING : 1)
#define ROOM_FOR_STAR (STAR > 0 ? STAR : 1)
#define ROOM_FOR_OUTPUTS OUTPUTS
#define IN_COLUMN(level) (LEVELS % (BATCH * LEVEL_STEP) == 0 || (level) < LEVELS)
#define XB_UNROLL_TERMS XB_UNROLL_IF_ROOMY
#if FOLD_UNROLL == 0
#define XB_UNROLL_FOLD XB_UNROLL_IF_ROOMY
#elif FOLD_UNROLL == 1
#define XB_UNROLL_FOLD _Pragma("unroll 6")
#else
#define XB_UNROLL_FOLD _Pragma("unroll 3")
#endif

#define SKIP_ZEROS false
#if LAST == CELLS && FIRST != LAST
#define FOR_JOBS(n) _Pragma("unroll 1") for (unsigned job = xb_item(); job < TILE_UNITS * (n); job += GROUP_SIZE)
#else
#define FOR_JOBS(n) XB_UNROLL for (unsigned job = xb_item(); job < TILE_UNITS * (n); job += GROUP_SIZE)
#endif
#include "icon/terms.h"

/* An odd multiple of 16 bytes, so that the units start in different banks. */
typedef union {
    terms of_unit;
    char room[sizeof(terms) | 16];
} spaced_terms;

#ifdef XB_NVIDIA_ARCH
XB_FUNCTION void prefetch_line(const XB_GLOBAL void *at) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(at));
}
#define FORGET() asm volatile("" ::: "memory")
XB_FUNCTION void prefetch_share(const XB_GLOBAL void *array, offset_t bytes, unsigned ahead) {
    const offset_t share = (bytes / TILES + 127) / 128 * 128, start = (xb_group() + ahead) * share;
    if (start + share <= bytes)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"((const XB_GLOBAL char *)array + start), "r"((unsigned)share));
}
#else
XB_FUNCTION void prefetch_line(const XB_GLOBAL void *at) {}
#define FORGET()
XB_FUNCTION void prefetch_share(const XB_GLOBAL void *array, offset_t bytes, unsigned ahead) {}
#endif

/* Own columns: u, w of the first vertex, and the first six edges. */
XB_FUNCTION void prefetch_levels(const scope *s, const XB_SHARED_POINTER terms *t, unsigned level) {
    const unsigned lane = xb_item() % TEAM, base = level - lane * PACK;
    const unsigned columns = (RING > 0 ? 2 : 0) + (STAR > 6 ? 6 : STAR), lines = (BATCH * LEVEL_STEP + 15) / 16;
    XB_UNROLL
    for (unsigned job = lane; job < columns * lines; job += TEAM) {
        const unsigned c = job % columns, at = base + job / columns * 16;
        const bool vertex = RING > 0 && c < 2;
        const unsigned index = t->source[vertex ? 0 : RING + c - (RING > 0 ? 2 : 0)];
        if (at < LEVELS)
            prefetch_line(vertex ? (const XB_GLOBAL real *)s->on_vertices + field_offset(s, VERTICES, c, index, at)
                                 : (const XB_GLOBAL real *)s->on_edges + field_offset(s, EDGES, 0, index, at));
    }
}

XB_KERNEL icon_weighted(ICON_ARGUMENTS) {
    const scope s = ICON_SCOPE;
    XB_SHARED spaced_terms tile[TILE_UNITS];
    if (AHEAD > 0 && xb_item() == GROUP_SIZE - 1) {
        if (FIRST == EDGES)
            for (int p = 0; p < 2; p++) {
                prefetch_share(ab + p * 4UL * EDGE_ROWS, 32UL * EDGE_ROWS, AHEAD);
                prefetch_share(lengths + p * 1UL * EDGE_ROWS, 8UL * EDGE_ROWS, AHEAD);
            }
        if (FIRST <= VERTICES && LAST >= VERTICES)
            for (int p = 0; p < 2; p++)
                prefetch_share(c1c2 + p * 6UL * VERTEX_ROWS, 48UL * VERTEX_ROWS, AHEAD);
        if (LAST == CELLS)
            for (int p = 0; p < 2; p++)
                prefetch_share(d1d2 + p * 3UL * CELL_ROWS, 24UL * CELL_ROWS, AHEAD);
        if (!STRUCTURED && FIRST == LAST)
            prefetch_share(s.table[LAST], 4UL * SLOTS_OF(LAST) * UNITS, AHEAD);
        if (!STRUCTURED && FIRST != LAST)
            prefetch_share(recipes, 4UL * RECIPE_WORDS(LAST, RING, STAR) * UNITS, AHEAD);
        if (PREFETCH == 2) {
            if (RING > 0)
                for (int p = 0; p < 2; p++)
                    prefetch_share(on_vertices + p * 1UL * COLUMN * VERTEX_ROWS, 8UL * COLUMN * VERTEX_ROWS, AHEAD);
            if (STAR > 0)
                prefetch_share(on_edges, 8UL * COLUMN * (!STRUCTURED && LAST == EDGES ? UNITS : EDGE_ROWS), AHEAD);
        }
    }
#if FIRST == LAST
    FOR_JOBS(SLOTS_OF(LAST)) weigh_slot(&s, unit_of(&s, xb_group(), job / SLOTS_OF(LAST)), job % SLOTS_OF(LAST), &tile[job / SLOTS_OF(LAST)].of_unit);
#else
    FOR_JOBS(STAR) fold_edge(&s, unit_of(&s, xb_group(), job / STAR), job % STAR, &tile[job / STAR].of_unit);
    xb_barrier();
    FOR_JOBS(RING) fold_vertex(&s, unit_of(&s, xb_group(), job / RING), job % RING, &tile[job / RING].of_unit);
    xb_barrier();
    if (PREFETCH == 1 && !unit_of(&s, xb_group(), own_team()).missing)
        prefetch_levels(&s, &tile[own_team()].of_unit, first_level());
    FOR_JOBS(STAR) fold_z(&s, job % STAR, &tile[job / STAR].of_unit);
#endif
    xb_barrier();
#if ORDER == 0 || ORDER == 3 || ORDER == 4
    _Pragma("unroll 1") for (unsigned n = own_team(); n < TILE_UNITS; n += TEAMS) {
        if (tile[n].of_unit.target[0] == MISSING)
            continue;
#if ORDER == 4
        XB_UNROLL
#else
        _Pragma("unroll 1")
#endif
        for (unsigned base = 0; base < LEVELS; base += BATCH * LEVEL_STEP) {
            const unsigned level = base + first_level();
            if (ORDER == 3)
                FORGET();
            if (PREFETCH == 1) {
                if (base + BATCH * LEVEL_STEP < LEVELS)
                    prefetch_levels(&s, &tile[n].of_unit, level + BATCH * LEVEL_STEP);
                else if (n + TEAMS < TILE_UNITS && tile[n + TEAMS].of_unit.target[0] != MISSING)
                    prefetch_levels(&s, &tile[n + TEAMS].of_unit, first_level());
            }
            if (IN_COLUMN(level))
                sum_terms(&s, &tile[n].of_unit, level, BATCH, OUTPUTS);
        }
    }
#else
    _Pragma("unroll 1") for (unsigned base = 0; base < LEVELS; base += BATCH * LEVEL_STEP) {
        const unsigned level = base + first_level();
        _Pragma("unroll 1") for (unsigned n = own_team(); n < TILE_UNITS; n += TEAMS) if (
            tile[n].of_unit.target[0] != MISSING && IN_COLUMN(level)) {
            if (PREFETCH == 1)
                prefetch_levels(&s, &tile[n].of_unit, level + BATCH * LEVEL_STEP);
            sum_terms(&s, &tile[n].of_unit, level, BATCH, OUTPUTS);
        }
        if (ORDER == 1)
            xb_barrier();
        else
            FORGET();
    }
#endif
}
