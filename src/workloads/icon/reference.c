#include "workloads/icon/reference.h"

#include "comm/ranks.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const xb_icon_grid *grid;
    const xb_icon_inputs *inputs;
    bool by_level;
    xb_icon_reference before; /* the output of the stage before, if there is one */
} stage_inputs;

static double input(const stage_inputs *in, unsigned number, uint32_t element, unsigned slot, uint32_t level) {
    const unsigned kind = number >= XB_D1 ? CELLS : number >= XB_C1 || number <= XB_W ? VERTICES : EDGES;
    return in->inputs->at(in->inputs, number, xb_whole_number(in->grid, kind, element), slot, level);
}

static double nabla4(const stage_inputs *in, uint32_t edge, uint32_t k) {
    if (!xb_has_both_cells(in->grid, edge))
        return 0;
    const uint32_t *n = xb_icon_row(in->grid, EDGES, edge), level = in->by_level ? k : 0;
    double sums[2] = {0, 0};
    for (unsigned s = 0; s < 4; s++) {
        sums[s / 2] += input(in, XB_U, n[s], 0, k) * input(in, XB_A, edge, s, level);
        sums[s / 2] += input(in, XB_W, n[s], 0, k) * input(in, XB_B, edge, s, level);
    }
    const double z = input(in, XB_Z, edge, 0, k);
    const double lv = input(in, XB_LV, edge, 0, level), le = input(in, XB_LE, edge, 0, level);
    return 4 * ((sums[1] - 2 * z) * lv * lv + (sums[0] - 2 * z) * le * le);
}

static double interpolate(const stage_inputs *in, uint32_t vertex, unsigned output, uint32_t k) {
    double sum = 0;
    for (unsigned s = 0; s < 6; s++) {
        const uint32_t edge = xb_icon_row(in->grid, VERTICES, vertex)[s];
        if (edge != MISSING)
            sum += input(in, XB_C1 + output, vertex, s, 0) *
                   (in->before.values ? xb_reference_column(&in->before, edge, 0)[k] : input(in, XB_Z, edge, 0, k));
    }
    return sum;
}

static double verts2cells(const stage_inputs *in, uint32_t cell, uint32_t k) {
    double sum = 0;
    for (unsigned m = 0; m < 2; m++)
        for (unsigned s = 0; s < 3; s++) {
            const uint32_t vertex = xb_icon_row(in->grid, CELLS, cell)[s];
            sum +=
                input(in, XB_D1 + m, cell, s, 0) * (in->before.values ? xb_reference_column(&in->before, vertex, m)[k]
                                                                      : input(in, XB_U + m, vertex, 0, k));
        }
    return sum / 2;
}

static void run_stage(const stage_inputs *in, unsigned stage, xb_icon_reference *out) {
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (uint32_t element = 0; element < in->grid->count[stage]; element++)
        for (unsigned m = 0; m < out->outputs && xb_has_role(in->grid, stage, element, XB_COMPUTED); m++)
            for (uint32_t k = 0; k < out->levels; k++) {
                const double value = stage == EDGES      ? nabla4(in, element, k)
                                     : stage == VERTICES ? interpolate(in, element, m, k)
                                                         : verts2cells(in, element, k);
                xb_reference_column(out, element, m)[k] = value;
                largest = fabs(value) > largest ? fabs(value) : largest;
            }
    out->largest = xb_largest_of_ranks(largest);
}

xb_status xb_compute_icon_reference(xb_icon_reference *reference, const xb_icon_grid *grid,
                                    const xb_icon_inputs *inputs, xb_stages stages, uint32_t levels, xb_error *error) {
    for (unsigned stage = stages.first; stage <= stages.last; stage++) {
        const stage_inputs in = {grid, inputs, stages.by_level, *reference};
        *reference = (xb_icon_reference){.levels = levels, .outputs = stage == VERTICES ? 2 : 1};
        reference->values = malloc(reference->levels * reference->outputs * grid->count[stage] * sizeof(double));
        if (reference->values)
            run_stage(&in, stage, reference);
        free(in.before.values);
        if (!reference->values)
            return XB_OUT_OF_MEMORY(error);
    }
    return XB_OK;
}
