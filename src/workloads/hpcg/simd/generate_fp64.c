#include "workloads/hpcg/simd/slices.h"

#define XB_GLOBAL
typedef uint64_t offset_t;

#include "hpcg/rows.h"

void xb_cpu_hpcg_generate(const void *variant, const xb_argument *arguments) {
    (void)variant;
    const xb_hpcg_level level = *(const xb_hpcg_level *)arguments[5].value;
    const unsigned slices = level.colour_rows / SLICE_ROWS;
#pragma omp parallel if (WORTH_THREADS(slices))
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        const slice_range own = own_slices(slices);
        for (unsigned cell = own.first * SLICE_ROWS; cell < own.end * SLICE_ROWS; cell++)
            generate_row(arguments[0].buffer->handle, arguments[1].buffer->handle, arguments[2].buffer->handle,
                         arguments[3].buffer->handle, arguments[4].buffer->handle, &level, colour, cell,
                         *(const double *)arguments[6].value);
    }
}
