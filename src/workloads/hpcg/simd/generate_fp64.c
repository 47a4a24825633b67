#include "workloads/hpcg/simd/slices.h"

#include "hpcg/rows.h"

void xb_cpu_hpcg_generate(const void *variant, const xb_argument *arguments) {
    (void)variant;
    const xb_hpcg_generate_arguments *a = XB_NAMED(xb_hpcg_generate_arguments, arguments);
    const xb_hpcg_level level = XB_VALUE(xb_hpcg_level, a->level);
    const unsigned slices = level.colour_rows / SLICE_ROWS;
#pragma omp parallel if (WORTH_THREADS(slices))
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        const slice_range own = own_slices(slices);
        for (unsigned cell = own.first * SLICE_ROWS; cell < own.end * SLICE_ROWS; cell++)
            generate_row(xb_address(a->values), xb_address(a->columns), xb_address(a->diagonal), xb_address(a->b),
                         xb_address(a->partners), &level, colour, cell, XB_VALUE(double, a->scale));
    }
}
