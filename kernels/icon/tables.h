/* The plain data that the host and the ICON kernels share.

   A stage is named after the elements that it writes: nabla4 writes edges, interpolate vertices and verts2cells
   cells. Each kind of element has one table (e2c2v, v2e, c2v) and two coefficients for each slot of it. */
#ifndef XB_ICON_TABLES_H
#define XB_ICON_TABLES_H

enum { EDGES, VERTICES, CELLS, KINDS };

/* The slots in a row of the kind's table, and the kind that they name. */
#define SLOTS_OF(kind) ((kind) == EDGES ? 4U : (kind) == VERTICES ? 6U : 3U)
#define NEIGHBOURS_OF(kind) ((kind) == VERTICES ? EDGES : VERTICES)

/* How many of the kind each vertex of a torus owns. */
#define OWNED_OF(kind) ((kind) == EDGES ? 3U : (kind) == VERTICES ? 1U : 2U)

/* Marks an entry that adds nothing. On a device its other bits are still the index of something that can be read. */
#define MISSING 0x80000000U

/* A fused chain has a recipe for each vertex (chain2) or pair of cells (chain3). Its words are:
     ring      the vertices whose u and w the outputs depend on
     star      the edges whose z they depend on
     diamonds  for each edge of the star, a byte for each slot of e2c2v: that vertex's place in the ring
     spokes    for the vertex, or for each corner of each cell, SPOKE_BITS for each slot of v2e: its place in the star
     cells     chain3 only: the two cells; the second may be MISSING
   Structured kernels have one recipe, that of the vertex (MODEL_CENTRE, MODEL_CENTRE) of a model torus. */
#define SPOKE_BITS 5U
#define NO_SPOKE 31U
#define MODEL_SIZE 8U
#define MODEL_CENTRE 3U
#define RECIPE_WORDS(last, ring, star) ((ring) + 2 * (star) + ((last) == CELLS ? 8U : 1U))

#endif
