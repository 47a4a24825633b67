#include "comm/reduce/rank_sum.h"

#include "base/interrupt.h"
#include "base/real.h"
#include "comm/copies.h"

xb_status xb_rank_sum_create(xb_rank_sum *sum, xb_device *device, size_t real_size, xb_error *error) {
    *sum = (xb_rank_sum){.device = device, .real_size = real_size};
    XB_TRY(xb_open_links(device, error));
    device->links->has_sums = true;
    if (device->links->are_all_peers)
        return xb_build_peer_sum(device, real_size, &sum->kernel, error);
    XB_TRY(xb_note_unreached_ranks(device, error));
    XB_TRY(xb_allocate_pinned(device, MAX_SUMS * real_size, &sum->pinned, error));
    xb_declare_scratch(device, sum->pinned);
    const xb_kernel_spec spec = {"store_sums.cl", "store_sums", 1, .defines = {{"REAL_SIZE", (int64_t)real_size}},
                                 .host = XB_FOR_PRECISION(xb_cpu_store_sums, real_size)};
    return xb_build(device, &spec, &sum->kernel, error);
}

static xb_status sum_through_host(const xb_rank_sum *sum, const xb_buffer *values, uint32_t first, uint32_t count,
                                  xb_error *error) {
    xb_device *device = sum->device;
    const size_t size = sum->real_size;
    double idle_since = 0, sums[MAX_SUMS];
    XB_TRY(xb_start_copy(device, (xb_copy){values, first * size, sum->pinned, count * size, XB_TO_HOST}, error));
    XB_TRY(xb_await_copy(device, XB_TO_HOST, device->started_copies[XB_TO_HOST], &idle_since, error));
    for (size_t i = 0; i < count; i++)
        sums[i] = xb_load_real(sum->pinned, size, i);
    xb_sum_over_ranks(sums, count);
    XB_TRY(xb_check_interrupt(error));
    union {
        float fp32[MAX_SUMS];
        double fp64[MAX_SUMS];
    } stored = {.fp64 = {0}};
    for (size_t i = 0; i < count; i++)
        xb_store_real(&stored, size, i, sums[i]);
    const xb_store_sums_arguments arguments = {.values.buffer = values,
                                               .first = XB_BY_VALUE(first),
                                               .count = XB_BY_VALUE(count),
                                               .sums = {.value = &stored, .size = MAX_SUMS * size}};
    XB_TRY(XB_LAUNCH(sum->kernel, 1, arguments, error));
    device->traffic.reduction_seconds += xb_seconds_since(idle_since);
    return XB_OK;
}

xb_status xb_sum_across_devices(const xb_rank_sum *sum, const xb_buffer *values, uint32_t first, uint32_t count,
                                xb_error *error) {
    if (!sum->kernel)
        return XB_OK;
    sum->device->exchanges++;
    return sum->pinned ? sum_through_host(sum, values, first, count, error)
                       : xb_sum_over_peers(&sum->device->links->peers, sum->kernel, values, first, count, error);
}
