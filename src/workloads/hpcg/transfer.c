#include "workloads/hpcg/transfer.h"

#include "harness/staging.h"

/* A block is the rows of one colour along one line of cells. */
typedef struct {
    const xb_hpcg_level *level;
    const xb_mesh *mesh;
} transfer;

static xb_span span_of(const xb_hpcg_system *system, const xb_buffer *vector) {
    return (xb_span){vector, 0, xb_box_points(system->layout.box) * sizeof(double),
                     system->layout.levels[0].cells[0] * sizeof(double)};
}

static double *first_point(const transfer *t, uint64_t block) {
    const int64_t lines = t->level->cells[1], planes = t->level->cells[2], line = (int64_t)block;
    const int64_t parity = xb_hpcg_parities[0][line / lines / planes];
    return xb_mesh_at(t->mesh, parity & 1, line % lines * 2 + (parity >> 1 & 1),
                      line / lines % planes * 2 + (parity >> 2));
}

static void write_block(const void *context, uint64_t block, void *bytes) {
    const transfer *t = context;
    const double *points = first_point(t, block);
    for (size_t cell = 0; cell < t->level->cells[0]; cell++)
        ((double *)bytes)[cell] = points[2 * cell];
}

static void read_block(const void *context, uint64_t block, const void *bytes, xb_error_statistics *stats) {
    const transfer *t = context;
    double *points = first_point(t, block);
    for (size_t cell = 0; cell < t->level->cells[0]; cell++)
        points[2 * cell] = xb_stats_load(stats, bytes, sizeof(double), cell);
}

xb_status xb_hpcg_upload(const xb_hpcg_system *system, const xb_buffer *to, const xb_mesh *from, xb_error *error) {
    return xb_generate(system->device, span_of(system, to), write_block, &(transfer){system->layout.levels, from},
                       error);
}

xb_status xb_hpcg_download(const xb_hpcg_system *system, const xb_mesh *to, const xb_buffer *from,
                           xb_error_statistics *stats, xb_error *error) {
    return xb_inspect(system->device, span_of(system, from), read_block, &(transfer){system->layout.levels, to}, stats,
                      error);
}
