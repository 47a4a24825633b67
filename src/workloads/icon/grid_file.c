#include "workloads/icon/grid_file.h"

#ifdef XB_WITH_NETCDF

#include "base/integer.h"
#include "device/library.h"
#include "workloads/icon/torus.h"

#include <errno.h>
#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FUNCTIONS(X)                                                                                                   \
    X(open, nc_open)                                                                                                   \
    X(close, nc_close)                                                                                                 \
    X(describe, nc_strerror)                                                                                           \
    X(find_variable, nc_inq_varid)                                                                                     \
    X(type_of, nc_inq_vartype)                                                                                         \
    X(rank_of, nc_inq_varndims)                                                                                        \
    X(dimensions_of, nc_inq_vardimid)                                                                                  \
    X(length_of, nc_inq_dimlen)                                                                                        \
    X(get_integers, nc_get_vara_longlong)                                                                              \
    X(get_reals, nc_get_vara_double)

static struct { FUNCTIONS(XB_DECLARE_FUNCTION) } api;

enum { PIECE = 8192 };
enum { E2V, E2C, C2V, V2E, TABLES };

static const char *const element_names[KINDS] = {"edge", "vertex", "cell"};

typedef struct {
    const char *name;
    unsigned kind, slots, target;
    bool may_be_missing;
} table_format;

static const table_format formats[TABLES] = {
    [E2V] = {"edge_vertices", EDGES, 2, VERTICES, false},
    [E2C] = {"adjacent_cell_of_edge", EDGES, 2, CELLS, true},
    [C2V] = {"vertex_of_cell", CELLS, 3, VERTICES, false},
    [V2E] = {"edges_of_vertex", VERTICES, 6, EDGES, true},
};

/* netCDF is loaded only when a file is read, since it brings dozens of libraries with it. */
static xb_status load_netcdf(xb_error *error) {
    static const char *const files[] = {"libnetcdf.so",    "libnetcdf.so.22", "libnetcdf.so.19",
                                        "libnetcdf.so.18", "libnetcdf.so.15", NULL};
    const xb_symbol symbols[] = {FUNCTIONS(XB_BIND_FUNCTION)};
    return xb_load_library(files, symbols, XB_COUNT(symbols), error) == XB_OK
               ? XB_OK
               : XB_WRAP(error, XB_BAD_INPUT, "grid files need the netCDF-C library; install it or load its module");
}

/* Whether the file has a variable of this name and rank, and then its extents. */
static bool find_variable(int file, const char *name, int rank, int *variable, size_t *extents) {
    int found_rank, dimensions[2];
    bool found = api.find_variable(file, name, variable) == NC_NOERR &&
                 api.rank_of(file, *variable, &found_rank) == NC_NOERR && found_rank == rank &&
                 api.dimensions_of(file, *variable, dimensions) == NC_NOERR;
    for (int i = 0; found && i < rank; i++)
        found = api.length_of(file, dimensions[i], &extents[i]) == NC_NOERR;
    return found;
}

static xb_status find_table(int file, const table_format *format, xb_icon_grid *grid, int *variable, xb_error *error) {
    const char *name = format->name, *element = element_names[format->kind];
    size_t extents[2];
    nc_type type;
    if (api.find_variable(file, name, variable) != NC_NOERR)
        return XB_FAIL(error, XB_BAD_INPUT, "it has no variable %s, so it is not an ICON grid file", name);
    if (!find_variable(file, name, 2, variable, extents) || extents[0] != format->slots)
        return XB_FAIL(error, XB_BAD_INPUT, "%s must have the dimensions (%u, %s)", name, format->slots, element);
    if (api.type_of(file, *variable, &type) != NC_NOERR || type == NC_FLOAT || type == NC_DOUBLE)
        return XB_FAIL(error, XB_BAD_INPUT, "%s must hold integers", name);
    if (extents[1] == 0 || extents[1] >= MISSING)
        return XB_FAIL(error, XB_BAD_INPUT, "%s has %zu elements, and may have 1 to 2^31 - 1", name, extents[1]);
    if (grid->count[format->kind] && grid->count[format->kind] != extents[1])
        return XB_FAIL(error, XB_BAD_INPUT, "%s has %zu edges, and %s has %u", name, extents[1], formats[E2V].name,
                       grid->count[format->kind]);
    if (format->kind != EDGES && extents[1] > 2 * (size_t)grid->count[EDGES])
        return XB_FAIL(error, XB_BAD_INPUT, "%s has %zu elements, too many for %u edges", name, extents[1],
                       grid->count[EDGES]);
    grid->count[format->kind] = (uint32_t)extents[1];
    return XB_OK;
}

static xb_status refuse_entry(const table_format *format, size_t element, size_t slot, long long entry, uint32_t max,
                              xb_error *error) {
    return XB_FAIL(error, XB_BAD_INPUT, "%s: slot %zu of %s %zu is %lld, and must be the number of a%s %s, 1 to %u%s",
                   format->name, slot + 1, element_names[format->kind], element + 1, entry,
                   format->target == EDGES ? "n" : "", element_names[format->target], max,
                   entry == 0 ? "; the tables may be 0-based, where ICON's are 1-based" : "");
}

/* The file has (slot, element), counts from 1, and marks a missing neighbour with 0 or -1. */
static xb_status read_table(int file, int variable, const table_format *format, const xb_icon_grid *grid,
                            uint32_t *table, xb_error *error) {
    const uint32_t rows = grid->count[format->kind], max = grid->count[format->target];
    long long entries[PIECE];
    for (size_t slot = 0; slot < format->slots; slot++)
        for (size_t first = 0; first < rows; first += PIECE) {
            const size_t start[] = {slot, first}, count[] = {1, xb_min(PIECE, rows - first)};
            const int code = api.get_integers(file, variable, start, count, entries);
            if (code != NC_NOERR)
                return XB_FAIL(error, XB_BAD_INPUT, "%s: cannot read slot %zu from %s %zu onward: %s", format->name,
                               slot + 1, element_names[format->kind], first + 1, api.describe(code));
            for (size_t i = 0; i < count[1]; i++) {
                if (entries[i] > max || (entries[i] <= 0 && !format->may_be_missing))
                    return refuse_entry(format, first + i, slot, entries[i], max, error);
                table[(first + i) * format->slots + slot] = entries[i] <= 0 ? MISSING : (uint32_t)(entries[i] - 1);
            }
        }
    return XB_OK;
}

/* Directions serve only the space-filling curve, so a file may lack them or not have them in radians. */
static xb_status read_directions(int file, xb_icon_grid *grid, xb_error *error) {
    static const char *const names[] = {"vlon", "vlat"};
    const size_t vertices = grid->count[VERTICES];
    int variables[2];
    for (size_t n = 0, extent; n < 2; n++)
        if (!find_variable(file, names[n], 1, &variables[n], &extent) || extent != vertices)
            return XB_OK;
    grid->direction = malloc(vertices * sizeof *grid->direction);
    if (!grid->direction)
        return XB_OUT_OF_MEMORY(error);
    double angles[2][PIECE];
    for (size_t first = 0; first < vertices; first += PIECE) {
        const size_t count = xb_min(PIECE, vertices - first);
        for (size_t n = 0; n < 2; n++) {
            const int code = api.get_reals(file, variables[n], &first, &count, angles[n]);
            if (code != NC_NOERR)
                return XB_FAIL(error, XB_BAD_INPUT, "%s: cannot read from vertex %zu onward: %s", names[n], first + 1,
                               api.describe(code));
        }
        for (size_t i = 0; i < count; i++) {
            if (!(fabs(angles[0][i]) < 2.01 * M_PI && fabs(angles[1][i]) < 0.51 * M_PI)) {
                free(grid->direction);
                grid->direction = NULL;
                return XB_OK;
            }
            float *direction = grid->direction[first + i];
            direction[0] = (float)(cos(angles[1][i]) * cos(angles[0][i]));
            direction[1] = (float)(cos(angles[1][i]) * sin(angles[0][i]));
            direction[2] = (float)sin(angles[1][i]);
        }
    }
    return XB_OK;
}

static xb_status read_grid(int file, xb_icon_grid *grid, xb_edge_tables *edges, xb_error *error) {
    int variables[TABLES];
    for (size_t t = 0; t < TABLES; t++)
        XB_TRY(find_table(file, &formats[t], grid, &variables[t], error));
    XB_TRY(xb_icon_allocate_tables(grid, edges, error));
    uint32_t *const tables[TABLES] = {edges->e2v, edges->e2c, grid->table[CELLS], grid->table[VERTICES]};
    for (size_t t = 0; t < TABLES; t++)
        XB_TRY(read_table(file, variables[t], &formats[t], grid, tables[t], error));
    XB_TRY(xb_check_topology(grid, edges, error));
    xb_icon_find_diamonds(grid, edges);
    XB_TRY(read_directions(file, grid, error));
    return xb_recognise_torus(grid, error);
}

static xb_status check_file(const char *path, xb_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return XB_FAIL(error, XB_BAD_INPUT, "it is not a regular file");
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot open it: %s", strerror(errno));
    const xb_status status = xb_check_classic_length(stream, (uint64_t)facts.st_size, error);
    fclose(stream);
    return status;
}

xb_status xb_read_grid_file(xb_icon_grid *grid, const char *path, xb_error *error) {
    XB_TRY(check_file(path, error));
    XB_TRY(load_netcdf(error));
    int file;
    const int code = api.open(path, NC_NOWRITE, &file);
    if (code != NC_NOERR)
        return XB_FAIL(error, XB_BAD_INPUT, "%s (%s)",
                       code == NC_ENOTNC ? "it is not a netCDF file" : "the file is truncated or damaged",
                       api.describe(code));
    xb_edge_tables edges = {0};
    const xb_status status = read_grid(file, grid, &edges, error);
    free(edges.e2v), free(edges.e2c);
    api.close(file);
    return status;
}

#else

xb_status xb_read_grid_file(xb_icon_grid *grid, const char *path, xb_error *error) {
    (void)grid, (void)path;
    return XB_FAIL(error, XB_BAD_INPUT,
                   "this xbench was built without netCDF-C and reads no grid files; install it (Debian: "
                   "libnetcdf-dev; dnf: netcdf-devel) or load its module, and run make again");
}

#endif
