#include "workloads/qcd/solvers/chain.h"

#include "base/text.h"

/* Every group adds up a partial sum of every other, so the cost of that grows as the square. */
enum { MOST_SITES = 100000 };

xb_status xb_cg_chain_create(xb_cg_chain *chain, const xb_qcd_matrix *matrix, xb_error *error) {
    const xb_dslash *dslash = &matrix->subtracting;
    const xb_qcd_layout *layout = &dslash->layout;
    *chain = (xb_cg_chain){0};
    if (!dslash->device->info.groups_hand_over || layout->vectors > 1 || dslash->faces.kernel ||
        xb_blocks(layout) * layout->lanes > MOST_SITES)
        return XB_OK;
    *chain = (xb_cg_chain){.matrix = matrix, .shape = *dslash};
    XB_TRY(xb_allocate(dslash->device, sizeof(uint32_t) * 2 * CHAIN_COUNTER_STRIDE, &chain->counters, error));
    return xb_fill(dslash->device, chain->counters, 0, error);
}

xb_status xb_cg_chain_use_shape(xb_cg_chain *chain, size_t shape, xb_shape_name *name, xb_error *error) {
    if (!xb_dslash_choose_shape(&chain->shape, shape, name))
        return XB_OK;
    xb_list_add(name->text, sizeof name->text, " ", "chained");
    xb_kernel_spec spec = xb_dslash_spec(&chain->shape);
    spec.file = "qcd/chain.cl";
    spec.name = "qcd_chain";
    return xb_build(chain->shape.device, &spec, &chain->shape.kernel, error);
}

xb_status xb_cg_chain_iterate(const xb_cg_chain *chain, const xb_cg_vectors *vectors, const xb_buffer *scalars,
                              unsigned iterations, xb_error *error) {
    const xb_qcd_matrix *matrix = chain->matrix;
    const xb_dslash *dslash = &chain->shape;
    const size_t size = dslash->layout.real_size;
    const uint32_t tickets = iterations * CHAIN_STEPS_OF(dslash->layout.spins) * (uint32_t)dslash->groups;
    const xb_one_real diagonal = xb_real_of_size(matrix->diagonal, size),
                      hopping = xb_real_of_size(matrix->hopping, size);
    const xb_argument arguments[] = {{.buffer = vectors->x},
                                     {.buffer = vectors->p},
                                     {.buffer = vectors->r},
                                     {.buffer = matrix->odd},
                                     {.buffer = matrix->even ? matrix->even : vectors->p},
                                     {.buffer = matrix->to_odd.links},
                                     {.buffer = dslash->links},
                                     {.buffer = matrix->partials},
                                     {.buffer = scalars},
                                     {.buffer = chain->counters},
                                     {.value = &diagonal, .size = size},
                                     {.value = &hopping, .size = size},
                                     XB_BY_VALUE(tickets)};
    return xb_launch(dslash->kernel, tickets, arguments, XB_COUNT(arguments), error);
}
