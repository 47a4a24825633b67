/* CG's vector kernels for the cpu backend: kernels/qcd/update.cl, reliable.cl and scalars.cl. */
#include "workloads/qcd/solvers/vector_kernels.h"

#include "workloads/qcd/lattice/simd/spinors.h"

#define XB_GLOBAL
#include "qcd/recurrence.h"

XB_FUNCTION void update_share(const xb_qcd_layout *layout, const xb_argument *arguments, int spins) {
    real *new_x = arguments[0].buffer->handle, *new_p = arguments[1].buffer->handle;
    const real *old_x = arguments[2].buffer->handle, *old_p = arguments[3].buffer->handle;
    const real *residual = arguments[4].buffer->handle;
    const scalar *scalars = arguments[5].buffer->handle;
    const bool fixed = is_fixed(layout), streaming = layout->exceeds_cache && new_x != old_x;
    const uint64_t vectors = layout->vectors;
    const block_range range = own_blocks(layout);
    for (uint64_t block = range.first; block < range.end; block++)
        for (uint64_t v = 0; v < vectors; v++) {
            const scalar *cg = scalars + v * CG_SCALARS;
            if (cg[CG_MOVES] == 0)
                continue;
            colour_vector p[XB_WILSON_SPINS], f[XB_WILSON_SPINS];
            load_spinor(p, old_p, block * vectors + v, spins, fixed);
            load_spinor(f, old_x, block * vectors + v, spins, false);
            add_scaled(f, spread(cg[CG_ALPHA]), p, spins);
            store_spinor(new_x, block * vectors + v, f, spins, false, streaming);
            load_spinor(f, residual, block * vectors + v, spins, false);
            add_scaled(f, spread(cg[CG_BETA]), p, spins);
            store_spinor(new_p, block * vectors + v, f, spins, fixed, streaming);
        }
    fence_streaming();
}

void XB_PER_PRECISION(xb_cpu_cg_update)(const void *variant, const xb_argument *arguments) {
    const xb_qcd_layout *layout = &((const xb_vector_kernels *)variant)->layout;
#pragma omp parallel if (is_worth_threads(layout))
    if (layout->spins == XB_STAGGERED_SPINS)
        update_share(layout, arguments, XB_STAGGERED_SPINS);
    else
        update_share(layout, arguments, XB_WILSON_SPINS);
}

/* Where a lane's first word lies in a field of the outer precision, whose blocks may have half as many lanes. */
XB_FUNCTION uint64_t outer_offset(const xb_vector_kernels *k, uint64_t block, uint64_t vector, uint64_t lane) {
    const uint64_t lanes = SIMD_BYTES / k->outer_size, site = block * LANES + lane;
    return (site / lanes * k->layout.vectors + vector) * 6 * k->layout.spins * lanes + site % lanes;
}

static void load_outer(const xb_vector_kernels *k, real *words, const void *field, uint64_t block, uint64_t vector) {
    const uint64_t lanes = SIMD_BYTES / k->outer_size;
    for (uint64_t first = 0; first < LANES; first += lanes) {
        const uint64_t offset = outer_offset(k, block, vector, first);
        for (unsigned word = 0; word < 6 * k->layout.spins; word++)
            for (uint64_t lane = 0; lane < lanes; lane++)
                words[word][first + lane] = (scalar)xb_load_real(field, k->outer_size, offset + word * lanes + lane);
    }
}

XB_FUNCTION void restart_share(const xb_vector_kernels *k, const xb_argument *arguments, int spins) {
    real *x = arguments[0].buffer->handle, *direction = arguments[1].buffer->handle, *r = arguments[2].buffer->handle;
    const bool fixed = is_fixed(&k->layout), is_first = xb_unsigned_argument(arguments[6]);
    const uint64_t vectors = k->layout.vectors;
    const block_range range = own_blocks(&k->layout);
    real shares[XB_MAX_VECTORS] = {0}, words[MAX_WORDS] = {0};
    for (uint64_t block = range.first; block < range.end; block++) {
        for (uint64_t v = 0; v < vectors; v++) {
            colour_vector p[XB_WILSON_SPINS], f[XB_WILSON_SPINS];
            clear_spinor(p, spins);
            store_spinor(x, block * vectors + v, p, spins, false, false);
            if (!is_first) {
                load_spinor(p, direction, block * vectors + v, spins, fixed);
                load_spinor(f, r, block * vectors + v, spins, false);
                add_scaled(p, spread(-1), f, spins);
            }
            load_outer(k, words, arguments[4].buffer->handle, block, v);
            spinor_from_words(f, words, spins, false);
            add_scaled(p, spread(1), f, spins);
            store_spinor(r, block * vectors + v, f, spins, false, false);
            store_spinor(direction, block * vectors + v, p, spins, fixed, false);
            shares[v] += squared_norm(f, spins);
        }
        finish_block(&range, block, shares, vectors, arguments[3].buffer->handle);
    }
}

void XB_PER_PRECISION(xb_cpu_cg_restart)(const void *variant, const xb_argument *arguments) {
    const xb_vector_kernels *k = variant;
#pragma omp parallel if (is_worth_threads(&k->layout))
    if (k->layout.spins == XB_STAGGERED_SPINS)
        restart_share(k, arguments, XB_STAGGERED_SPINS);
    else
        restart_share(k, arguments, XB_WILSON_SPINS);
}

XB_FUNCTION void gather_share(const xb_vector_kernels *k, const xb_argument *arguments, size_t size) {
    void *solution = arguments[0].buffer->handle, *residual = arguments[1].buffer->handle;
    const void *rhs = arguments[2].buffer->handle;
    const real *x = arguments[3].buffer->handle;
    const bool is_first = xb_unsigned_argument(arguments[5]);
    const uint64_t vectors = k->layout.vectors, words = 6 * (uint64_t)k->layout.spins, lanes = SIMD_BYTES / size;
    const block_range range = own_blocks(&k->layout);
    for (uint64_t spinor = range.first * vectors; spinor < range.end * vectors; spinor++)
        for (uint64_t first = 0; first < LANES; first += lanes) {
            const uint64_t offset = outer_offset(k, spinor / vectors, spinor % vectors, first);
            for (uint64_t i = 0; i < words * lanes; i++) {
                const double change = (double)x[spinor * words + i / lanes][first + i % lanes];
                xb_store_real(solution, size, offset + i,
                              change + (is_first ? 0 : xb_load_real(solution, size, offset + i)));
            }
            memcpy((char *)residual + offset * size, (const char *)rhs + offset * size, words * SIMD_BYTES);
        }
}

void XB_PER_PRECISION(xb_cpu_cg_gather)(const void *variant, const xb_argument *arguments) {
    const xb_vector_kernels *k = variant;
#pragma omp parallel if (is_worth_threads(&k->layout))
    if (k->outer_size == sizeof(double))
        gather_share(k, arguments, sizeof(double));
    else
        gather_share(k, arguments, REAL_SIZE);
}

void XB_PER_PRECISION(xb_cpu_cg_scalars)(const void *variant, const xb_argument *arguments) {
    scalar *scalars = arguments[0].buffer->handle;
    const scalar *partials = arguments[1].buffer->handle;
    const uint64_t count = xb_unsigned_argument(arguments[2]);
    for (uint64_t v = 0; v < ((const xb_vector_kernels *)variant)->layout.vectors; v++) {
        double sum = 0;
        for (uint64_t i = 0; i < count; i++)
            sum += (double)partials[v * count + i];
        take_sum(scalars, (unsigned)v, xb_unsigned_argument(arguments[3]), (scalar)sum);
    }
}
