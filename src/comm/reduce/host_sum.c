#include "comm/reduce/sum.h"

#include "base/clock.h"
#include "base/real.h"
#include "comm/ranks.h"

enum { MAX_SUMS = 16 };

xb_status xb_sum_through_host(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first, size_t count,
                              xb_error *error) {
    union {
        float fp32[MAX_SUMS];
        double fp64[MAX_SUMS];
    } stored;
    double sums[MAX_SUMS];
    XB_TRY(xb_wait(device, error));
    const double start = xb_now();
    XB_TRY(xb_read(device, buffer, first * real_size, &stored, count * real_size, error));
    for (size_t i = 0; i < count; i++)
        sums[i] = xb_load_real(&stored, real_size, i);
    xb_sum_over_ranks(sums, count);
    for (size_t i = 0; i < count; i++)
        xb_store_real(&stored, real_size, i, sums[i]);
    XB_TRY(xb_write(device, buffer, first * real_size, &stored, count * real_size, error));
    device->exchanges++;
    device->traffic.reduction_seconds += xb_now() - start;
    return XB_OK;
}
