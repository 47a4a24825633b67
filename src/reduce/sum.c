#include "reduce/sum.h"

xb_status xb_build_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error) {
    const xb_kernel_spec spec = {
        .file = "sum.cl",
        .name = "sum_partials",
        .group_size = 256,
        .defines = {{"REAL_SIZE", (int64_t)real_size}},
        .host = XB_FOR_PRECISION(xb_cpu_sum, real_size),
    };
    return xb_build(device, &spec, kernel, error);
}

xb_status xb_launch_sum(xb_kernel *kernel, const xb_buffer *sums, uint32_t partial_count, xb_error *error) {
    const xb_argument arguments[] = {{.buffer = sums}, {.value = &partial_count, .size = sizeof partial_count}};
    return xb_launch(kernel, 1, arguments, 2, error);
}
