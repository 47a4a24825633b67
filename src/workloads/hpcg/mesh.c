#include "workloads/hpcg/mesh.h"

#include "base/random.h"
#include "comm/halo/map.h"
#include "comm/ranks.h"
#include "harness/staging.h"

#include <stdlib.h>

uint64_t xb_mesh_bytes(xb_box box) {
    return (uint64_t)((box.nx + 2) * (box.ny + 2) * (box.nz + 2)) * sizeof(double);
}

xb_status xb_meshes_create(xb_mesh *meshes, size_t count, xb_box box, xb_error *error) {
    bool all_made = true;
    for (size_t i = 0; i < count; i++) {
        meshes[i] = (xb_mesh){box, calloc(1, xb_mesh_bytes(box))};
        all_made &= meshes[i].values != NULL;
    }
    return all_made ? XB_OK : XB_OUT_OF_MEMORY(error);
}

void xb_meshes_free(xb_mesh *meshes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(meshes[i].values);
        meshes[i].values = NULL;
    }
}

static int64_t lines_in(xb_box box) {
    return box.ny * box.nz;
}

static double *line_of(const xb_mesh *mesh, int64_t line) {
    return xb_mesh_at(mesh, 0, line % mesh->box.ny, line / mesh->box.ny);
}

void xb_mesh_fill(const xb_mesh *mesh, double value) {
#pragma omp parallel for schedule(static) if (xb_box_is_large(mesh->box))
    for (int64_t line = 0; line < lines_in(mesh->box); line++) {
        double *to = line_of(mesh, line);
        for (int64_t i = 0; i < mesh->box.nx; i++)
            to[i] = value;
    }
}

/* Lists the points of a plane, with its border. */
static void list_plane(xb_halo_list *list, unsigned rank, const xb_mesh *mesh, int axis, int64_t coordinate) {
    int64_t first[3] = {-1, -1, -1}, last[3] = {mesh->box.nx, mesh->box.ny, mesh->box.nz};
    first[axis] = last[axis] = coordinate;
    for (int64_t z = first[2]; z <= last[2]; z++)
        for (int64_t y = first[1]; y <= last[1]; y++)
            for (int64_t x = first[0]; x <= last[0]; x++)
                xb_halo_add(list, rank, (uint64_t)(xb_mesh_at(mesh, x, y, z) - mesh->values));
}

/* One axis after another, so that edges and corners travel in two or three steps. */
xb_status xb_mesh_exchange(const xb_mesh *mesh, xb_error *error) {
    const xb_place *place = &mesh->box.place;
    const int64_t extents[3] = {mesh->box.nx, mesh->box.ny, mesh->box.nz};
    for (int axis = 0; axis < 3; axis++) {
        xb_halo_map map = {.word_size = sizeof(double), .repeats = 1};
        for (int step = -1; step <= 1; step += 2) {
            const int64_t own = step < 0 ? 0 : extents[axis] - 1;
            if ((step < 0 ? place->before : place->after)[axis] == 0)
                continue;
            list_plane(&map.out, xb_rank_along(place, axis, step), mesh, axis, own);
            list_plane(&map.in, xb_rank_along(place, axis, step), mesh, axis, own + step);
        }
        const xb_status status = xb_exchange_on_host(&map, mesh->values, error);
        xb_halo_map_free(&map);
        XB_TRY(status);
    }
    return XB_OK;
}

void xb_mesh_randomise(const xb_mesh *mesh, uint64_t key, double low, double width) {
#pragma omp parallel for schedule(static) if (xb_box_is_large(mesh->box))
    for (int64_t line = 0; line < lines_in(mesh->box); line++) {
        double *to = line_of(mesh, line);
        const uint64_t first = xb_global_index(mesh->box, 0, line % mesh->box.ny, line / mesh->box.ny);
        for (int64_t i = 0; i < mesh->box.nx; i++)
            to[i] = low + width * (xb_random_signed(key, first + (uint64_t)i) + 1) / 2;
    }
}

void xb_mesh_add(const xb_mesh *out, const xb_mesh *x, double factor, const xb_mesh *y) {
#pragma omp parallel for schedule(static) if (xb_box_is_large(out->box))
    for (int64_t line = 0; line < lines_in(out->box); line++) {
        double *to = line_of(out, line);
        const double *first = line_of(x, line), *second = line_of(y, line);
        for (int64_t i = 0; i < out->box.nx; i++)
            to[i] = first[i] + factor * second[i];
    }
}

/* The context is two meshes. */
static void compare_line(const void *context, uint64_t line, xb_error_statistics *stats) {
    const xb_mesh *pair = context;
    const double *first = line_of(&pair[0], (int64_t)line), *second = line_of(&pair[1], (int64_t)line);
    for (int64_t i = 0; i < pair->box.nx; i++)
        xb_stats_add_error(stats, fabs(first[i] - second[i]));
}

static void multiply_line(const void *context, uint64_t line, xb_error_statistics *stats) {
    const xb_mesh *pair = context;
    const double *first = line_of(&pair[0], (int64_t)line), *second = line_of(&pair[1], (int64_t)line);
    double sum = 0;
    for (int64_t i = 0; i < pair->box.nx; i++)
        sum += first[i] * second[i];
    stats->sums[0] += sum;
}

double xb_mesh_dot(const xb_mesh *x, const xb_mesh *y) {
    xb_error_statistics stats = {0};
    xb_stats_over_items((uint64_t)lines_in(x->box), multiply_line, (const xb_mesh[]){*x, *y}, &stats);
    return xb_sum_of_ranks(stats.sums[0]);
}

double xb_mesh_distance(const xb_mesh *x, const xb_mesh *y) {
    xb_error_statistics stats = {0};
    xb_stats_over_items((uint64_t)lines_in(x->box), compare_line, (const xb_mesh[]){*x, *y}, &stats);
    return stats.largest_error;
}
