#include "comm/halo/move.h"

#include "base/integer.h"

enum { GROUP_SIZE = 256 };

xb_status xb_build_halo_move(xb_halo *halo, xb_error *error) {
    const xb_kernel_spec spec = {
        .file = "halo/move.cl",
        .name = "move_halo",
        .group_size = GROUP_SIZE,
        .defines = {{"REAL_SIZE", (int64_t)halo->word_size}},
        .host = XB_FOR_PRECISION(xb_cpu_move_halo, halo->word_size),
    };
    return xb_build(halo->device, &spec, &halo->kernel, error);
}

xb_status xb_move_halo(const xb_halo *halo, const xb_halo_side *side, const xb_buffer *array, uint32_t how,
                       xb_error *error) {
    if (side->words == 0)
        return XB_OK;
    const xb_move_arguments arguments = {.array = {.buffer = array},
                                         .packed = {.buffer = side->packed},
                                         .offsets = {.buffer = side->offsets},
                                         .words = XB_BY_VALUE(side->words),
                                         .stride = XB_BY_VALUE(halo->stride),
                                         .repeats = XB_BY_VALUE(halo->repeats),
                                         .how = XB_BY_VALUE(how)};
    return XB_LAUNCH(halo->kernel, xb_ceil_div(side->words, GROUP_SIZE), arguments, error);
}
