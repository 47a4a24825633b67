/* Generated grids, orderings, and grid files that are written here with ncgen. */
#include "support/program.h"

#include "base/random.h"
#include "base/text.h"
#include "workloads/icon/curve.h"
#include "workloads/icon/grid_file.h"
#include "workloads/icon/icosahedron.h"
#include "workloads/icon/numbering.h"
#include "workloads/icon/torus.h"

#include <limits.h>
#include <stdio.h>

TEST(an_icosahedron_is_closed_and_has_twelve_pentagons) {
    for (uint32_t pieces = 1; pieces < 9; pieces++) {
        xb_icon_grid grid = {0};
        assert_ok(xb_generate_icosahedron(&grid, pieces, &last_error));
        assert_int_equal(grid.count[VERTICES] + grid.count[CELLS] - grid.count[EDGES], 2);
        for (uint32_t edge = 0; edge < grid.count[EDGES]; edge++) {
            const uint32_t *diamond = xb_icon_row(&grid, EDGES, edge);
            assert_true(xb_has_both_cells(&grid, edge) && diamond[2] != diamond[3]);
            double square = 0;
            for (int axis = 0; axis < 3; axis++)
                square += pow(grid.direction[diamond[0]][axis] - grid.direction[diamond[1]][axis], 2);
            assert_near(sqrt(square), 1 / sin(2 * M_PI / 5), 1e-5);
        }
        for (uint32_t entry = 0; entry < 6 * grid.count[VERTICES]; entry++) {
            const uint32_t edge = grid.table[VERTICES][entry], vertex = entry / 6;
            assert_int_equal(edge == MISSING, vertex < 12 && entry % 6 == 5);
            assert_true(edge == MISSING || xb_icon_row(&grid, EDGES, edge)[0] == vertex ||
                        xb_icon_row(&grid, EDGES, edge)[1] == vertex);
        }
        xb_icon_grid_free(&grid);
    }
}

TEST(the_curve_moves_one_step_at_a_time) {
    xb_icon_grid grid = {0};
    assert_ok(xb_generate_torus(&grid, 16, 16, &last_error));
    int at[256] = {0};
    for (uint32_t vertex = 0; vertex < 256; vertex++) {
        assert_in_range(xb_distance_on_curve(&grid, VERTICES, vertex), 0, 255);
        at[xb_distance_on_curve(&grid, VERTICES, vertex)] = (int)vertex;
    }
    for (int n = 1; n < 256; n++)
        assert_int_equal(abs(at[n] % 16 - at[n - 1] % 16) + abs(at[n] / 16 - at[n - 1] / 16), 1);
    xb_icon_grid_free(&grid);
}

/* The vertices that runs of 96 edges read, on average. Such a run owns 32. */
static double footprint(const xb_icon_grid *grid, xb_ordering ordering) {
    const xb_icon_case c = {.ordering = ordering};
    xb_numbering numbering = {0};
    assert_ok(xb_number_elements(&numbering, grid, &c, 1, &last_error));
    uint32_t *last_run = calloc(grid->count[VERTICES], sizeof *last_run);
    EXPECT(last_run, "out of memory");
    double read = 0;
    for (uint32_t entry = 0; entry < 4 * grid->count[EDGES]; entry++) {
        read += last_run[numbering.table[EDGES][entry]] != 1 + entry / 4 / 96;
        last_run[numbering.table[EDGES][entry]] = 1 + entry / 4 / 96;
    }
    free(last_run);
    xb_numbering_free(&numbering);
    return read * 96 / grid->count[EDGES];
}

TEST(the_curve_keeps_neighbours_together_and_the_shuffle_does_not) {
    xb_icon_grid grid = {0};
    assert_ok(xb_generate_icosahedron(&grid, 48, &last_error));
    assert_true(footprint(&grid, XB_CURVE_ORDER) < 75);
    assert_true(footprint(&grid, XB_NATIVE_ORDER) > 75);
    assert_true(footprint(&grid, XB_SHUFFLED) > 350);
    xb_icon_grid_free(&grid);
}

static void ncgen_or_skip(void) {
    netcdf_or_skip();
    expect_exit(0, "command -v ncgen || true");
    if (!strstr(out, "ncgen"))
        skip_without("ncgen", "netCDF's programs are not installed");
}

/* Two triangles, 1 2 3 and 2 4 3, which share edge 2. */
static const char square[] = "netcdf square { dimensions: nc = 2; nv = 3; ne = 6; edge = 5; vertex = 4; cell = 2;\n"
                             "time = unlimited; variables: double clock(time); :title = \"odd\";\n"
                             "int edge_vertices(nc, edge); int adjacent_cell_of_edge(nc, edge);\n"
                             "int vertex_of_cell(nv, cell); int edges_of_vertex(ne, vertex); edges_of_vertex:n = 1s;\n"
                             "data: edge_vertices = 1, 2, 3, 2, 4,  2, 3, 1, 4, 3;\n"
                             "adjacent_cell_of_edge = 1, 2, 0, -1, 2,  0, 1, 1, 2, -1;\n"
                             "vertex_of_cell = 1, 2,  2, 4,  3, 3;\n"
                             "edges_of_vertex = 0, 1, 2, 4,  1, -1, 3, 5,  3, 2, 5, 5,  0, 4, 0, 5,  0, 0, 0, 5,\n"
                             "-1, 0, 0, 5; }\n";

static void write_square(const char *edit, const char *kind) {
    write_file("square.cdl", square);
    expect_exit(0, "sed '%s' square.cdl | ncgen -k %s -o square.nc", edit, kind);
}

static xb_icon_grid read_grid(const char *name) {
    char path[PATH_MAX];
    xb_icon_grid grid = {0};
    EXPECT(realpath(name, path), "there is no %s", name);
    assert_ok(xb_read_grid_file(&grid, path, &last_error));
    return grid;
}

TEST(every_format_reads_alike) {
    static const char *const formats[][2] = {
        {"", "nc3"}, {"", "nc6"}, {"", "nc7"}, {"s/int /int64 /g", "nc5"}, {"s/int /int64 /g", "nc4"}};
    static const uint32_t e2c2v[] = {0,       1, 2, MISSING, 1,       2, 3, 0, 2, 0,
                                     MISSING, 1, 1, 3,       MISSING, 2, 3, 2, 1, MISSING};
    static const uint32_t first_v2e[] = {MISSING, 0, 2, MISSING}, last_v2e[] = {3, 4, MISSING, MISSING};
    ncgen_or_skip();
    for (size_t i = 0; i < XB_COUNT(formats); i++) {
        write_square(formats[i][0], formats[i][1]);
        xb_icon_grid grid = read_grid("square.nc");
        assert_memory_equal(grid.table[EDGES], e2c2v, sizeof e2c2v);
        assert_memory_equal(xb_icon_row(&grid, VERTICES, 0), first_v2e, sizeof first_v2e);
        assert_memory_equal(xb_icon_row(&grid, VERTICES, 3), last_v2e, sizeof last_v2e);
        xb_icon_grid_free(&grid);
    }
}

TEST(coordinates_count_only_in_radians) {
    static const char *const latitudes[] = {"1.5", "47", "NaN", "_"};
    ncgen_or_skip();
    for (size_t i = 0; i < XB_COUNT(latitudes); i++) {
        char edit[256];
        xb_print(edit, sizeof edit,
                 "s/data:/double vlon(vertex), vlat(vertex); & vlon = 0, 1, 0, 6; vlat = 0, 0, 1, %s;/", latitudes[i]);
        write_square(edit, "nc4");
        xb_icon_grid grid = read_grid("square.nc");
        assert_int_equal(grid.direction != NULL, i == 0);
        xb_icon_grid_free(&grid);
    }
}

static void assert_refused(const char *file, const char *cause) {
    expect_exit(2, "printf '[icon.nabla4]\\ngrid = \"%s\"' | " XBENCH " - --backend cpu", file);
    assert_contains(err, cause);
    assert_false(exists("out"));
}

TEST(an_inconsistent_file_is_refused_by_variable_and_element) {
    static const char *const cases[][2] = {
        {"s/edge_vertices = 1, 2/edge_vertices = 1, 5/", "edge_vertices: slot 1 of edge 2 is 5"},
        {"s/edge_vertices = 1/edge_vertices = 0/", "0-based"},
        {"s/edge_vertices = 1/edge_vertices = 2/", "edge_vertices: both ends of edge 1"},
        {"s/_cell = 1, 2/_cell = 1, -1/", "vertex_of_cell: slot 1 of cell 2 is -1"},
        {"s/_cell = 1, 2/_cell = 1, 4/", "vertex_of_cell: cell 2 has vertex 4 twice"},
        {"s/_edge = 1, 2/_edge = 2, 2/", "adjacent_cell_of_edge puts edge 1 on cell 2"},
        {"s/_edge = 1, 2/_edge = 1, 1/", "adjacent_cell_of_edge: edge 2 has cell 1 on both sides"},
        {"s/_edge = 1, 2/_edge = 3, 2/", "adjacent_cell_of_edge: slot 1 of edge 1 is 3"},
        {"s/_vertex = 0/_vertex = 5/", "edges_of_vertex: vertex 1 has edge 5"},
        {"s/int /int64 /g; s/_vertex = 0/_vertex = 4294967297LL/", "edges_of_vertex: slot 1 of vertex 1 is 4294967297"},
        {"s/_vertex = 0, 1/_vertex = 0, 0/", "edges_of_vertex: vertex 2 lacks edge 1"},
        {"s/_edge = 1, 2/_edge = 1, -1/", "adjacent_cell_of_edge: cell 2 is next to 2 edges"},
        {"/^adjacent/d", "adjacent_cell_of_edge: cell 1 is next to 0 edges"},
        {"s/edges_of_vertex/spokes/g", "no variable edges_of_vertex"},
        {"s/(nv, cell)/(cell, nv)/", "vertex_of_cell must have the dimensions (3, cell)"},
        {"s/int vertex_of/double vertex_of/", "vertex_of_cell must hold integers"},
        {"s/_edge(nc, edge)/_edge(nc, ne)/", "adjacent_cell_of_edge has 6 edges"},
        {"s/vertex = 4/vertex = 2000000000/; /^edges_of/d; s/^-1, 0, 0, 5;//", "too many for 5 edges"},
    };
    ncgen_or_skip();
    for (size_t i = 0; i < XB_COUNT(cases); i++) {
        write_square(cases[i][0], "nc4");
        assert_refused("square.nc", cases[i][1]);
    }
    assert_refused("square.cdl", "not a netCDF file");
    assert_refused(".", "not a regular file");
}

TEST(a_truncated_file_is_refused) {
    static const char *const kinds[] = {"nc3", "nc6", "nc5", "nc4"};
    ncgen_or_skip();
    for (size_t i = 0; i < XB_COUNT(kinds); i++) {
        write_square("", kinds[i]);
        expect_exit(
            0, "head -c -4 square.nc > short.nc; head -c -124 square.nc > shorter.nc; head -c 99 square.nc > stub.nc");
        assert_refused("short.nc", i < 3 ? "edges_of_vertex lacks its values from number 24 of 24" : "truncated");
        assert_refused("shorter.nc", i < 3 ? "adjacent_cell_of_edge lacks its values from number 10" : "truncated");
        assert_refused("stub.nc", "truncated");
    }
}

TEST(zero_based_tables_are_refused) {
    netcdf_or_skip();
    assert_refused(data_or_skip("grids/zero_based.nc"), "0-based");
}

TEST(a_file_is_relative_to_its_deck_and_the_result_reruns_it) {
    ncgen_or_skip();
    write_square("", "nc3");
    expect_exit(0, "mkdir 'my, decks' && mv square.nc 'my, decks/a #1.nc'");
    write_file("my, decks/deck.ini", BRIEF_RUN_ALONE "[icon.chain3]\ngrid = 'a #1.nc'\nordering = auto, curve");
    expect_exit(0, XBENCH " 'my, decks/deck.ini' --backend cpu --out r.json");
    const cJSON *result = take_result("r.json");
    assert_string_equal(parameter_of(case_at(result, 0), "ordering"), "native");
    assert_contains(xb_json_text(case_at(result, 1), "reason"), "vlon");
    write_file("again.ini", xb_json_text(result, "deck"));
    expect_exit(0, XBENCH " again.ini --out r.json");
    expect_exit(0, XBENCH " 'my, decks/deck.ini' --backend cpu --set 'icon.chain3.grid=\"my, decks/a #1.nc\"'");
}

static void swap(uint32_t *row, unsigned a, unsigned b) {
    const uint32_t kept = row[a];
    row[a] = row[b];
    row[b] = kept;
}

TEST(a_torus_is_recognised_whatever_the_order_of_its_slots) {
    for (uint32_t trial = 0; trial < 40; trial++) {
        xb_icon_grid grid = {0};
        const uint32_t x = 4 + trial % 5 * 2, y = 3 + trial / 5;
        assert_ok(xb_generate_torus(&grid, x, y, &last_error));
        for (unsigned kind = 0; kind < KINDS; kind++)
            for (uint32_t element = 0; element < grid.count[kind]; element++) {
                const unsigned slot = (unsigned)(xb_random_bits(trial, element) % SLOTS_OF(kind));
                swap(xb_icon_row(&grid, kind, element), slot, kind == EDGES ? slot ^ 1 : 0);
            }
        const bool spoiled = trial % 4 == 0;
        if (spoiled)
            xb_icon_row(&grid, EDGES, trial)[3] = MISSING;
        grid.torus = (xb_torus){0};
        assert_ok(xb_recognise_torus(&grid, &last_error));
        assert_int_equal(grid.torus.x, spoiled ? 0 : x);
        xb_icon_grid_free(&grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_icosahedron_is_closed_and_has_twelve_pentagons),
        cmocka_unit_test(the_curve_moves_one_step_at_a_time),
        cmocka_unit_test(the_curve_keeps_neighbours_together_and_the_shuffle_does_not),
        cmocka_unit_test(a_torus_is_recognised_whatever_the_order_of_its_slots),
        IN_FOLDER(every_format_reads_alike),
        IN_FOLDER(coordinates_count_only_in_radians),
        IN_FOLDER(an_inconsistent_file_is_refused_by_variable_and_element),
        IN_FOLDER(a_truncated_file_is_refused),
        IN_FOLDER(zero_based_tables_are_refused),
        IN_FOLDER(a_file_is_relative_to_its_deck_and_the_result_reruns_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
