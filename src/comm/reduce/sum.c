#include "comm/reduce/sum.h"

xb_status xb_build_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error) {
    const xb_kernel_spec spec = {
        .file = "sum.cl",
        .name = "sum_partials",
        .group_size = device->info.largest_group >= 1024 ? 1024 : 256,
        .defines = {{"REAL_SIZE", (int64_t)real_size}},
        .host = XB_FOR_PRECISION(xb_cpu_sum, real_size),
    };
    return xb_build(device, &spec, kernel, error);
}

xb_status xb_launch_sum(xb_kernel *kernel, xb_element total, xb_element first_partial, uint32_t partial_count,
                        xb_error *error) {
    const xb_sum_arguments arguments = {.totals = {.buffer = total.buffer},
                                        .place = XB_BY_VALUE(total.index),
                                        .partials = {.buffer = first_partial.buffer},
                                        .first = XB_BY_VALUE(first_partial.index),
                                        .count = XB_BY_VALUE(partial_count)};
    return XB_LAUNCH(kernel, 1, arguments, error);
}
