#include "workloads/hpcg/reference.h"

#include "base/clock.h"
#include "base/interrupt.h"

#include <math.h>

/* The eight neighbours that have the point's own x. */
static inline double sum_of_ring(const double *at, xb_box box) {
    const int64_t y = box.nx + 2, z = y * (box.ny + 2);
    return ((at[-z - y] + at[-z]) + (at[-z + y] + at[-y])) + ((at[y] + at[z - y]) + (at[z] + at[z + y]));
}

static inline double row_product(const double *at, xb_box box) {
    const double other_lines = sum_of_ring(at - 1, box) + sum_of_ring(at, box) + sum_of_ring(at + 1, box);
    return XB_HPCG_DIAGONAL * at[0] - (other_lines + at[-1] + at[1]);
}

static int64_t span(const xb_box *box, int axis, int64_t coordinate, int64_t extent) {
    return 1 + (coordinate > 0 || box->place.before[axis]) + (coordinate < extent - 1 || box->place.after[axis]);
}

void xb_reference_right_side(const xb_mesh *b) {
    const xb_box box = b->box;
#pragma omp parallel for schedule(static) if (xb_box_is_large(box))
    for (int64_t k = 0; k < box.nz; k++)
        for (int64_t j = 0; j < box.ny; j++)
            for (int64_t i = 0; i < box.nx; i++)
                *xb_mesh_at(b, i, j, k) =
                    (double)(27 - span(&box, 0, i, box.nx) * span(&box, 1, j, box.ny) * span(&box, 2, k, box.nz));
}

void xb_reference_spmv(const xb_mesh *y, const xb_mesh *x) {
    const xb_box box = x->box;
#pragma omp parallel for schedule(static) collapse(2) if (xb_box_is_large(box))
    for (int64_t k = 0; k < box.nz; k++)
        for (int64_t j = 0; j < box.ny; j++) {
            double *to = xb_mesh_at(y, 0, j, k);
            const double *from = xb_mesh_at(x, 0, j, k);
#pragma omp simd
            for (int64_t i = 0; i < box.nx; i++)
                to[i] = row_product(from + i, box);
        }
}

/* Updates every |step|-th point of a line, from `first` to the end that the step leads to. */
static void relax_line(const xb_mesh *x, const xb_mesh *r, int64_t j, int64_t k, int64_t first, int64_t step) {
    const xb_box box = x->box;
    const int64_t ahead = step > 0 ? 1 : -1;
    double *line = xb_mesh_at(x, 0, j, k);
    const double *right_side = xb_mesh_at(r, 0, j, k);
    double behind = sum_of_ring(line + first - ahead, box), next = sum_of_ring(line + first, box);
    for (int64_t i = first; i >= 0 && i < box.nx; i += step) {
        const double own = step == ahead ? next : sum_of_ring(line + i, box);
        next = sum_of_ring(line + i + ahead, box);
        line[i] =
            (right_side[i] + (behind + own + next) + line[i + ahead] + line[i - ahead]) * (1.0 / XB_HPCG_DIAGONAL);
        behind = step == ahead ? own : next;
    }
}

/* Lines with the same j + 2 k do not touch, and all their earlier neighbours have a smaller one. Taking these
   fronts in turn gives the numbers of a serial sweep. */
static void sweep_in_natural_order(const xb_mesh *x, const xb_mesh *r, bool forward) {
    const xb_box box = x->box;
    const int64_t last_front = box.ny - 1 + 2 * (box.nz - 1);
#pragma omp parallel if (xb_box_is_large(box))
    for (int64_t turn = 0; turn <= last_front; turn++) {
        const int64_t front = forward ? turn : last_front - turn;
        const int64_t first = front < box.ny ? 0 : (front - box.ny) / 2 + 1;
        const int64_t last = front / 2 < box.nz ? front / 2 : box.nz - 1;
#pragma omp for schedule(static)
        for (int64_t k = first; k <= last; k++)
            relax_line(x, r, front - 2 * k, k, forward ? 0 : box.nx - 1, forward ? 1 : -1);
    }
}

/* First fit gives a point the colour (x & 1) + 2 (y & 1) + 4 (z & 1), with no bit for an axis of one point. */
static void relax_colour(const xb_mesh *x, const xb_mesh *r, unsigned colour) {
    const int64_t extents[3] = {x->box.nx, x->box.ny, x->box.nz};
    int64_t first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = extents[axis] > 1 ? colour & 1 : 0;
        colour >>= extents[axis] > 1;
    }
    if (colour > 0)
        return;
#pragma omp parallel for schedule(static) if (xb_box_is_large(x->box))
    for (int64_t k = first[2]; k < x->box.nz; k += 2)
        for (int64_t j = first[1]; j < x->box.ny; j += 2)
            relax_line(x, r, j, k, first[0], 2);
}

void xb_reference_symgs(xb_sweep_order order, unsigned level, const xb_mesh *x, const xb_mesh *r) {
    if (order == XB_NATURAL_ORDER) {
        sweep_in_natural_order(x, r, true);
        sweep_in_natural_order(x, r, false);
        return;
    }
    for (unsigned turn = 0; turn < TUNED_COLOURS; turn++)
        relax_colour(x, r, xb_hpcg_colour_order[level][turn]);
    for (unsigned turn = TUNED_COLOURS; turn-- > 0;)
        relax_colour(x, r, xb_hpcg_colour_order[level][turn]);
}

static void restrict_residual(const xb_mesh *coarse, const xb_mesh *z, const xb_mesh *r) {
#pragma omp parallel for schedule(static) if (xb_box_is_large(z->box))
    for (int64_t k = 0; k < coarse->box.nz; k++)
        for (int64_t j = 0; j < coarse->box.ny; j++)
            for (int64_t i = 0; i < coarse->box.nx; i++)
                *xb_mesh_at(coarse, i, j, k) =
                    *xb_mesh_at(r, 2 * i, 2 * j, 2 * k) - row_product(xb_mesh_at(z, 2 * i, 2 * j, 2 * k), z->box);
}

static void add_correction(const xb_mesh *z, const xb_mesh *coarse) {
#pragma omp parallel for schedule(static) if (xb_box_is_large(z->box))
    for (int64_t k = 0; k < coarse->box.nz; k++)
        for (int64_t j = 0; j < coarse->box.ny; j++)
            for (int64_t i = 0; i < coarse->box.nx; i++)
                *xb_mesh_at(z, 2 * i, 2 * j, 2 * k) += *xb_mesh_at(coarse, i, j, k);
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level */
xb_status xb_reference_mg(xb_sweep_order order, unsigned level, const xb_mesh *z, const xb_mesh *r, xb_error *error) {
    xb_mesh_fill(z, 0);
    XB_TRY(xb_mesh_exchange(z, error));
    xb_reference_symgs(order, level, z, r);
    if (level == XB_HPCG_LEVELS - 1)
        return XB_OK;
    XB_TRY(xb_mesh_exchange(z, error));
    enum { Z, R, MESHES };
    xb_mesh coarse[MESHES];
    xb_status status = xb_meshes_create(coarse, MESHES, xb_coarsen(z->box, 1), error);
    if (status == XB_OK) {
        restrict_residual(&coarse[R], z, r);
        status = xb_reference_mg(order, level + 1, &coarse[Z], &coarse[R], error);
    }
    if (status == XB_OK) {
        add_correction(z, &coarse[Z]);
        status = xb_mesh_exchange(z, error);
    }
    if (status == XB_OK)
        xb_reference_symgs(order, level, z, r);
    xb_meshes_free(coarse, MESHES);
    return status;
}

enum { R, Z, P, Q, CG_MESHES };

/* Runs CG from x = 0. Only the residuals are wanted, and they do not depend on x. */
static xb_status iterate(xb_sweep_order order, const xb_mesh *meshes, xb_reference_stop stop, xb_reference_solve *solve,
                         xb_error *error) {
    const xb_mesh *r = &meshes[R], *z = &meshes[Z], *p = &meshes[P], *q = &meshes[Q];
    xb_reference_right_side(r);
    *solve = (xb_reference_solve){.initial_norm = sqrt(xb_mesh_dot(r, r))};
    double previous_rho = INFINITY, residual = 1;
    for (unsigned k = 0;
         k < (residual > stop.goal ? XB_HPCG_MAX_ITERATIONS : XB_HPCG_REFERENCE_ITERATIONS) && !(residual < stop.floor);
         k++) {
        XB_TRY(xb_check_interrupt(error));
        double start = xb_now();
        XB_TRY(xb_reference_mg(order, 0, z, r, error));
        solve->pair_seconds += xb_now() - start;
        const double rho = xb_mesh_dot(r, z);
        xb_mesh_add(p, z, rho / previous_rho, p);
        start = xb_now();
        XB_TRY(xb_mesh_exchange(p, error));
        xb_reference_spmv(q, p);
        solve->pair_seconds += xb_now() - start;
        xb_mesh_add(r, r, -rho / xb_mesh_dot(p, q), q);
        residual = sqrt(xb_mesh_dot(r, r)) / solve->initial_norm;
        xb_add_residual(&solve->history, residual);
        previous_rho = rho;
    }
    solve->pair_seconds /= solve->history.count;
    return XB_OK;
}

xb_status xb_reference_cg(xb_sweep_order order, xb_box box, xb_reference_stop stop, xb_reference_solve *solve,
                          xb_error *error) {
    xb_mesh meshes[CG_MESHES];
    xb_status status = xb_meshes_create(meshes, CG_MESHES, box, error);
    if (status == XB_OK)
        status = iterate(order, meshes, stop, solve, error);
    xb_meshes_free(meshes, CG_MESHES);
    return status;
}
