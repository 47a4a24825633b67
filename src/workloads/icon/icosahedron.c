#include "workloads/icon/icosahedron.h"

#include <math.h>
#include <stdlib.h>

enum { CORNERS = 12, FACES = 20, NORTH = 0, SOUTH = 11 };

typedef struct {
    xb_icon_grid *grid;
    xb_edge_tables edges;
    uint32_t pieces, made[KINDS];
    uint32_t first_on_side[CORNERS][CORNERS]; /* the first vertex between two corners, or 0 */
    double corner_direction[CORNERS][3];
} builder;

typedef struct {
    unsigned corner[3];
    uint32_t first_inside;
} face;

/* The poles, and two rings of five between them. */
static void place_corners(builder *b) {
    b->corner_direction[NORTH][2] = 1;
    b->corner_direction[SOUTH][2] = -1;
    for (unsigned n = 0; n < 10; n++) {
        double *direction = b->corner_direction[1 + n % 2 * 5 + n / 2];
        direction[0] = 2 * cos(M_PI / 5 * n) / sqrt(5);
        direction[1] = 2 * sin(M_PI / 5 * n) / sqrt(5);
        direction[2] = (n % 2 ? -1 : 1) / sqrt(5);
    }
}

static face face_number(unsigned number) {
    const unsigned upper = 1 + number / 4, next_upper = 1 + upper % 5, lower = upper + 5, next_lower = next_upper + 5;
    const face faces[] = {{{NORTH, upper, next_upper}, 0},
                          {{lower, next_upper, upper}, 0},
                          {{next_upper, lower, next_lower}, 0},
                          {{SOUTH, next_lower, lower}, 0}};
    return faces[number % 4];
}

static uint32_t vertex_on_side(builder *b, unsigned from, unsigned to, uint32_t steps) {
    if (steps == 0 || steps == b->pieces)
        return steps == 0 ? from : to;
    uint32_t *first = from < to ? &b->first_on_side[from][to] : &b->first_on_side[to][from];
    if (*first == 0) {
        *first = b->made[VERTICES];
        b->made[VERTICES] += b->pieces - 1;
    }
    return *first + (from < to ? steps : b->pieces - steps) - 1;
}

/* Row 0 is the face's first corner, and the last row runs from its second corner to its third. */
static uint32_t vertex_on_face(builder *b, const face *f, uint32_t row, uint32_t column) {
    const uint32_t vertex = column == 0        ? vertex_on_side(b, f->corner[0], f->corner[1], row)
                            : column == row    ? vertex_on_side(b, f->corner[0], f->corner[2], row)
                            : row == b->pieces ? vertex_on_side(b, f->corner[1], f->corner[2], column)
                                               : f->first_inside + (row - 1) * (row - 2) / 2 + column - 1;
    const double weights[3] = {b->pieces - row, row - column, column};
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (int n = 0; n < 3; n++)
            sum += weights[n] * b->corner_direction[f->corner[n]][axis];
        b->grid->direction[vertex][axis] = (float)sum;
    }
    return vertex;
}

static void add_spoke(builder *b, uint32_t vertex, uint32_t edge) {
    uint32_t *slot = xb_icon_row(b->grid, VERTICES, vertex);
    while (*slot != MISSING)
        slot++;
    *slot = edge;
}

/* All cells turn the same way, so an edge's second cell meets it backwards. */
static void add_side(builder *b, uint32_t cell, uint32_t from, uint32_t to) {
    const uint32_t *spokes = xb_icon_row(b->grid, VERTICES, from);
    for (unsigned slot = 0; slot < SLOTS_OF(VERTICES) && spokes[slot] != MISSING; slot++)
        if (b->edges.e2v[2 * (size_t)spokes[slot]] == to) {
            b->edges.e2c[2 * (size_t)spokes[slot] + 1] = cell;
            return;
        }
    const size_t edge = b->made[EDGES]++;
    b->edges.e2v[2 * edge] = from;
    b->edges.e2v[2 * edge + 1] = to;
    b->edges.e2c[2 * edge] = cell;
    add_spoke(b, from, (uint32_t)edge);
    add_spoke(b, to, (uint32_t)edge);
}

static void add_cell(builder *b, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t cell = b->made[CELLS]++, corners[] = {first, second, third};
    for (unsigned slot = 0; slot < 3; slot++) {
        xb_icon_row(b->grid, CELLS, cell)[slot] = corners[slot];
        add_side(b, cell, corners[slot], corners[(slot + 1) % 3]);
    }
}

static void add_face(builder *b, face f) {
    f.first_inside = b->made[VERTICES];
    b->made[VERTICES] += (b->pieces - 1) * (b->pieces - 2) / 2;
    for (uint32_t row = 0; row < b->pieces; row++)
        for (uint32_t column = 0; column <= row; column++) {
            const uint32_t top = vertex_on_face(b, &f, row, column);
            const uint32_t left = vertex_on_face(b, &f, row + 1, column);
            const uint32_t right = vertex_on_face(b, &f, row + 1, column + 1);
            add_cell(b, top, left, right);
            if (column < row)
                add_cell(b, top, right, vertex_on_face(b, &f, row, column + 1));
        }
}

static xb_status build(builder *b, xb_error *error) {
    xb_icon_grid *grid = b->grid;
    XB_TRY(xb_icon_allocate_tables(grid, &b->edges, error));
    grid->direction = malloc(grid->count[VERTICES] * sizeof *grid->direction);
    if (!grid->direction)
        return XB_OUT_OF_MEMORY(error);
    for (uint64_t entry = 0; entry < (uint64_t)grid->count[VERTICES] * SLOTS_OF(VERTICES); entry++)
        grid->table[VERTICES][entry] = MISSING;
    place_corners(b);
    for (unsigned number = 0; number < FACES; number++)
        add_face(b, face_number(number));
    xb_icon_find_diamonds(grid, &b->edges);
    return XB_OK;
}

xb_status xb_generate_icosahedron(xb_icon_grid *grid, uint32_t pieces, xb_error *error) {
    for (unsigned kind = 0; kind < KINDS; kind++)
        grid->count[kind] = 10 * OWNED_OF(kind) * pieces * pieces + (kind == VERTICES ? 2 : 0);
    builder b = {.grid = grid, .pieces = pieces, .made[VERTICES] = CORNERS};
    const xb_status status = build(&b, error);
    free(b.edges.e2v), free(b.edges.e2c);
    return status;
}
