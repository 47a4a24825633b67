/* The plain data that the host and the HPCG kernels share.

   Rows are numbered level by level, within a level colour by colour, and within a colour by 2x2x2 cell. Columns
   count the same way, and the halos follow the last level. Each vector has an element for every column.

   The diagonal is a vector. The other entries are in sliced ELL, with ROW_SLOTS slots a row, sorted by the colour of
   their column: earlier colours, then the last colour, then the other later ones. Each run is whole pairs of slots.
   An unused slot holds 0 and a column of that colour; an unused row is a row of the identity. */
#ifndef XB_HPCG_TABLES_H
#define XB_HPCG_TABLES_H

#define COLOURS 8U
#define SLICE_ROWS 64U
#define ROW_SLOTS 26U
#define ROW_PAIRS 13U
#define NO_ROW 0xFFFFFFFFU

typedef struct {
    unsigned extent[3], cells[3];
    unsigned parities;               /* each colour's parity class, in three bits, from the lowest */
    unsigned first_row, colour_rows; /* both are multiples of SLICE_ROWS */
    unsigned open_faces;             /* bit 2 axis + side is set where another rank's points lie beyond */
    unsigned first_halo;
    unsigned packed_slots; /* how many of a row's slots are next to each other in memory */
    /* The finer level's last colour has a row for each point of this level, in natural order, from `finer_row`;
       that is NO_ROW on the finest. `partners` maps those rows here from `from_finer`, and back from `to_finer`. */
    unsigned finer_row, from_finer, to_finer;
} xb_hpcg_level;

/* A colour's class of points: (x & 1) + 2 (y & 1) + 4 (z & 1). */
#define PARITY_OF(level, colour) ((level)->parities >> 3 * (colour)&7)

/* hpcg/relax.h gives the formulas. */
#define FORWARD_FROM_ZERO 0U
#define BACKWARD_FROM_ZERO 1U
#define RESTRICT 2U
#define SAVE_UPPER 3U
#define FORWARD 4U
#define BACKWARD 5U
#define PRODUCT 6U /* no step of a sweep, but SpMV */

/* What else a step does with a z that is final. */
#define EPILOGUE_NOTHING 0U
#define EPILOGUE_PROLONG 1U
#define EPILOGUE_DOT 2U

/* One stage of a V-cycle for the rows of one colour. */
typedef struct {
    unsigned stage, epilogue;
    unsigned first_row, rows;
    unsigned first_pair, pairs, lower_pairs; /* the slots that it reads, and how many of them are of earlier colours */
    unsigned first_partner, first_partial;
    unsigned descending; /* start from the last rows */
} xb_hpcg_step;

/* The halo's terms for a level's border rows, after a PRODUCT, RESTRICT or SAVE_UPPER that has left them out. */
typedef struct {
    unsigned stage, rows;
    unsigned first_row, colour_rows, first_halo, packed_slots;
    unsigned first_pairs; /* for each colour, four bits from the lowest: the first pair of slots that counts */
    unsigned first_partner, first_partial;
} xb_hpcg_halo_correction;

/* A step in kernels/hpcg/persistent.cl, the tickets of its groups, and the groups of the step before. */
typedef struct {
    xb_hpcg_step step;
    unsigned first_ticket, end_ticket, earlier_groups;
} xb_hpcg_ticketed_step;

#define COUNTER_STRIDE 32U /* a cache line for each of the persistent kernel's counters */

/* CG's scalars are at these places in a buffer. */
#define SCALAR_RHO 0U /* and the next, in turn */
#define SCALAR_P_DOT_Q 2U
#define SCALAR_INITIAL_SQUARE 3U
#define SCALAR_SQUARE 4U
#define SCALARS 5U

#endif
