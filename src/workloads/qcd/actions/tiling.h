/* Launch configurations of Dslash: which sites and vectors a group takes. kernels/qcd/sites.h decodes them.

   A slice is cut into runs of consecutive sites, and `plane_runs` runs cover about one xy plane. A group takes the
   same run of tile_z such planes on tile_t slices, so that its sites find many neighbours in the first-level cache.
   A team of work items shares each site, and each of them takes a batch of its vectors. Groups go through all slices
   of a slab of planes before the next slab, so that neighbours along t are still in the second-level cache.

   With a fifth dimension the team takes the spinors of one vector, and so many groups in a row take turns at a tile.

   A thread of the cpu backend takes a run of blocks from each of tile_t slices, then the same runs of the next planes,
   and only then the next runs. Their neighbours along z and t are then still in its second-level cache. */
#ifndef XB_QCD_ACTIONS_TILING_H
#define XB_QCD_ACTIONS_TILING_H

#include "workloads/qcd/lattice/layout.h"

enum { XB_MAX_TILINGS = 6 };

typedef struct {
    unsigned run, tile_z, tile_t, largest_batch;
    unsigned resident_items; /* on a compute unit; the fewer, the more registers each has */
    unsigned cache_share; /* the input on a slab's tile_t slices takes at most 1 / this of the cache; 0 for one slab */
    bool is_crowded;      /* half as many work items again may be resident as are sure of enough registers */
} xb_tiling_choice;

typedef struct {
    unsigned run, tile_z, tile_t, team, batch, turns;
    unsigned group_size, resident_groups;
    uint64_t plane_runs, slab_tiles, slabs, groups; /* of one turn */
    uint64_t host_run, host_plane, host_slice;      /* in blocks, rounded to whole groups */
} xb_tiling;

struct xb_action;

/* The candidates from 0 up, the default first; false when there are no more. */
bool xb_candidate_tiling(const struct xb_action *action, const xb_qcd_layout *layout, size_t number, xb_tiling *tiling);

/* The same for the cpu backend. */
bool xb_host_tiling(const xb_qcd_layout *layout, size_t number, xb_tiling *tiling);

#endif
