#include "hpcg/counts.h"

enum { COARSEST = XB_HPCG_LEVELS - 1, VALUE = 8, INDEX = 4 };

uint64_t xb_hpcg_nonzeros(xb_box box) {
    return xb_box_points((xb_box){3 * box.nx - 2, 3 * box.ny - 2, 3 * box.nz - 2});
}

/* The diagonal needs no index. */
static uint64_t matrix_bytes(uint64_t nonzeros, uint64_t rows) {
    return (VALUE + INDEX) * nonzeros - INDEX * rows;
}

static uint64_t pass_bytes(xb_box box, uint64_t vectors) {
    return matrix_bytes(xb_hpcg_nonzeros(box), xb_box_points(box)) + vectors * VALUE * xb_box_points(box);
}

xb_hpcg_work xb_hpcg_spmv_work(xb_box box) {
    return (xb_hpcg_work){2 * xb_hpcg_nonzeros(box), pass_bytes(box, 2)};
}

xb_hpcg_work xb_hpcg_symgs_work(xb_box box) {
    return (xb_hpcg_work){4 * xb_hpcg_nonzeros(box), pass_bytes(box, 3)};
}

/* The residual is needed at the coarse points only. It reads z and r, and the correction comes back. */
static uint64_t transfer_bytes(xb_box fine) {
    const xb_box coarse = xb_coarsen(fine, 1);
    const uint64_t entries = xb_box_points((xb_box){3 * coarse.nx - 1, 3 * coarse.ny - 1, 3 * coarse.nz - 1});
    return matrix_bytes(entries, xb_box_points(coarse)) + VALUE * (xb_box_points(fine) + 3 * xb_box_points(coarse));
}

xb_hpcg_work xb_hpcg_mg_work(xb_box box) {
    xb_hpcg_work work = {xb_hpcg_symgs_work(xb_coarsen(box, COARSEST)).flops, pass_bytes(xb_coarsen(box, COARSEST), 2)};
    for (unsigned level = 0; level < COARSEST; level++) {
        const xb_box own = xb_coarsen(box, level);
        work.flops += 2 * xb_hpcg_symgs_work(own).flops + xb_hpcg_spmv_work(own).flops;
        work.bytes += pass_bytes(own, 2) + transfer_bytes(own) + pass_bytes(own, 3);
    }
    return work;
}

xb_hpcg_work xb_hpcg_set_work(xb_box box, uint64_t iterations) {
    /* r takes three vector passes, and x and p five together. Dot products can ride along. */
    const uint64_t vector = VALUE * xb_box_points(box), with_residual = xb_hpcg_spmv_work(box).bytes + 3 * vector;
    return (xb_hpcg_work){xb_hpcg_count_set(box, iterations).total_flops,
                          with_residual + iterations * (xb_hpcg_mg_work(box).bytes + 5 * vector + with_residual)};
}

xb_hpcg_counts xb_hpcg_count_set(xb_box box, uint64_t iterations) {
    const uint64_t rows = xb_box_points(box), nonzeros = xb_hpcg_nonzeros(box);
    const uint64_t updates = 3 * iterations + 1, products = iterations + 1;
    xb_hpcg_counts counts = {
        .flops = {[XB_PHASE_DDOT] = updates * 2 * rows,
                  [XB_PHASE_WAXPBY] = updates * 2 * rows,
                  [XB_PHASE_SPMV] = products * 2 * nonzeros,
                  [XB_PHASE_MG] = iterations * xb_hpcg_mg_work(box).flops},
        .bytes_read = updates * 32 * rows + products * (12 * nonzeros + 8 * rows),
        .bytes_written = updates * (8 + 8 * rows) + products * 8 * rows,
    };
    for (int phase = 0; phase < XB_PHASES; phase++)
        counts.total_flops += counts.flops[phase];
    for (unsigned level = 0; level < XB_HPCG_LEVELS; level++) {
        const uint64_t n = xb_box_points(xb_coarsen(box, level)), z = xb_hpcg_nonzeros(xb_coarsen(box, level));
        counts.bytes_read += iterations * (level < COARSEST ? 60 * z + 24 * n : 24 * z + 8 * n);
        counts.bytes_written += iterations * (level < COARSEST ? 16 * z + 8 * n : 8 * n);
    }
    return counts;
}

uint64_t xb_hpcg_model_memory(xb_box box, unsigned level, uint64_t sets) {
    const uint64_t rows = xb_box_points(xb_coarsen(box, level)), columns = rows;
    return 16 * columns + (level == 0 ? 128 + 8 * sets + 613 * rows : 448 + 585 * rows);
}

double xb_hpcg_charged_seconds(double seconds, uint64_t sets, uint64_t iterations, double overhead_seconds) {
    return (seconds + (double)sets * overhead_seconds / 10) * (double)iterations / XB_HPCG_REFERENCE_ITERATIONS;
}
