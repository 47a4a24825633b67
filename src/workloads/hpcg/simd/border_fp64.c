#include "workloads/hpcg/simd/slices.h"

#define XB_GLOBAL
typedef uint64_t offset_t;

#include "hpcg/border.h"

void xb_cpu_hpcg_border(const void *variant, const xb_argument *arguments) {
    (void)variant;
    const xb_hpcg_halo_correction job = *(const xb_hpcg_halo_correction *)arguments[8].value;
    const uint64_t *rows = arguments[7].buffer->handle;
    const unsigned slices = (job.rows + SLICE_ROWS - 1) / SLICE_ROWS;
#pragma omp parallel for schedule(static) if (WORTH_THREADS(slices))
    for (unsigned slice = 0; slice < slices; slice++) {
        double terms = 0;
        for (unsigned index = slice * SLICE_ROWS; index < job.rows && index < (slice + 1) * SLICE_ROWS; index++)
            terms +=
                add_halo_terms(arguments[0].buffer->handle, arguments[1].buffer->handle, arguments[3].buffer->handle,
                               arguments[4].buffer->handle, arguments[5].buffer->handle, arguments[6].buffer->handle,
                               &job, (unsigned)rows[index]);
        if (job.stage == PRODUCT)
            ((scalar *)arguments[2].buffer->handle)[job.first_partial + slice] = terms;
    }
}
