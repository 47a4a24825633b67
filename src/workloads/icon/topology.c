/* Whether a grid file's tables agree with each other. Messages use the file's names, and count from 1 as it does. */
#include "workloads/icon/grid_file.h"

#include "base/integer.h"

#include <stdlib.h>

static bool holds(const uint32_t *row, unsigned slots, uint32_t entry) {
    for (unsigned slot = 0; slot < slots; slot++)
        if (row[slot] == entry)
            return true;
    return false;
}

static xb_status check_cell(const xb_icon_grid *grid, uint32_t cell, xb_error *error) {
    const uint32_t *corners = xb_icon_row(grid, CELLS, cell);
    for (unsigned slot = 1; slot < SLOTS_OF(CELLS); slot++)
        if (holds(corners, slot, corners[slot]))
            return XB_FAIL(error, XB_BAD_INPUT, "vertex_of_cell: cell %u has vertex %u twice", cell + 1,
                           corners[slot] + 1);
    return XB_OK;
}

static xb_status check_edge(const xb_icon_grid *grid, const xb_edge_tables *edges, uint32_t edge, xb_error *error) {
    const uint32_t *ends = edges->e2v + 2 * (size_t)edge, *cells = edges->e2c + 2 * (size_t)edge;
    if (ends[0] == ends[1])
        return XB_FAIL(error, XB_BAD_INPUT, "edge_vertices: both ends of edge %u are vertex %u", edge + 1, ends[0] + 1);
    if (cells[0] == cells[1] && cells[0] != MISSING)
        return XB_FAIL(error, XB_BAD_INPUT, "adjacent_cell_of_edge: edge %u has cell %u on both sides", edge + 1,
                       cells[0] + 1);
    for (unsigned side = 0; side < 2; side++)
        for (unsigned end = 0; end < 2 && cells[side] != MISSING; end++)
            if (!holds(xb_icon_row(grid, CELLS, cells[side]), SLOTS_OF(CELLS), ends[end]))
                return XB_FAIL(error, XB_BAD_INPUT,
                               "adjacent_cell_of_edge puts edge %u on cell %u, but its end in edge_vertices, vertex "
                               "%u, is not among that cell's corners in vertex_of_cell",
                               edge + 1, cells[side] + 1, ends[end] + 1);
    return XB_OK;
}

static xb_status check_vertex(xb_icon_grid *grid, const xb_edge_tables *edges, uint32_t vertex, xb_error *error) {
    uint32_t *spokes = xb_icon_row(grid, VERTICES, vertex);
    for (unsigned slot = 0; slot < SLOTS_OF(VERTICES); slot++) {
        if (holds(spokes, slot, spokes[slot]))
            spokes[slot] = MISSING;
        if (spokes[slot] != MISSING && !holds(edges->e2v + 2 * (size_t)spokes[slot], 2, vertex))
            return XB_FAIL(error, XB_BAD_INPUT,
                           "edges_of_vertex: vertex %u has edge %u, which in edge_vertices does not end there",
                           vertex + 1, spokes[slot] + 1);
    }
    return XB_OK;
}

static xb_status check_ends_have_edge(const xb_icon_grid *grid, const xb_edge_tables *edges, uint32_t edge,
                                      xb_error *error) {
    for (unsigned end = 0; end < 2; end++) {
        const uint32_t vertex = edges->e2v[2 * (size_t)edge + end];
        if (!holds(xb_icon_row(grid, VERTICES, vertex), SLOTS_OF(VERTICES), edge))
            return XB_FAIL(error, XB_BAD_INPUT,
                           "edges_of_vertex: vertex %u lacks edge %u, which in edge_vertices ends there", vertex + 1,
                           edge + 1);
    }
    return XB_OK;
}

static xb_status check_cells_have_sides(const xb_icon_grid *grid, const xb_edge_tables *edges, xb_error *error) {
    uint32_t *sides = calloc(xb_max(grid->count[CELLS], 1), sizeof *sides), cell = 0;
    if (!sides)
        return XB_OUT_OF_MEMORY(error);
    for (size_t entry = 0; entry < 2 * (size_t)grid->count[EDGES]; entry++)
        if (edges->e2c[entry] != MISSING)
            sides[edges->e2c[entry]]++;
    while (cell < grid->count[CELLS] && sides[cell] == 3)
        cell++;
    const xb_status status =
        cell == grid->count[CELLS]
            ? XB_OK
            : XB_FAIL(error, XB_BAD_INPUT, "adjacent_cell_of_edge: cell %u is next to %u edges, not 3", cell + 1,
                      sides[cell]);
    free(sides);
    return status;
}

xb_status xb_check_topology(xb_icon_grid *grid, const xb_edge_tables *edges, xb_error *error) {
    for (uint32_t cell = 0; cell < grid->count[CELLS]; cell++)
        XB_TRY(check_cell(grid, cell, error));
    for (uint32_t edge = 0; edge < grid->count[EDGES]; edge++)
        XB_TRY(check_edge(grid, edges, edge, error));
    for (uint32_t vertex = 0; vertex < grid->count[VERTICES]; vertex++)
        XB_TRY(check_vertex(grid, edges, vertex, error));
    for (uint32_t edge = 0; edge < grid->count[EDGES]; edge++)
        XB_TRY(check_ends_have_edge(grid, edges, edge, error));
    return check_cells_have_sides(grid, edges, error);
}
