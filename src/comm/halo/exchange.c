#include "comm/halo/exchange.h"

#include "base/clock.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "base/real.h"
#include "comm/ranks.h"

#include <sched.h>
#include <string.h>

enum { GROUP_SIZE = 256, MAX_SUMS = 16 };

/* The cpu backend's buffers are the host's, and its kernels have run when they return. So its messages need no copy,
   and can leave before the interior is computed. */
static bool sends_directly(const xb_halo *halo) {
    return halo->device->info.driver == &xb_cpu_driver;
}

static xb_status create_side(xb_halo *halo, xb_halo_side *side, const xb_halo_list *list, xb_error *error) {
    xb_device *device = halo->device;
    if (list->failed)
        return XB_OUT_OF_MEMORY(error);
    *side = (xb_halo_side){.message_count = list->message_count, .words = list->count * halo->repeats};
    if (list->count == 0)
        return XB_OK;
    XB_TRY(xb_allocate(device, list->count * sizeof *list->offsets, &side->offsets, error));
    XB_TRY(xb_write(device, side->offsets, 0, list->offsets, side->offsets->bytes, error));
    XB_TRY(xb_allocate_scratch(device, side->words * halo->word_size, &side->packed, error));
    XB_TRY(xb_allocate_pinned(device, list->message_count * sizeof *list->messages, (void **)&side->messages, error));
    memcpy(side->messages, list->messages, list->message_count * sizeof *list->messages);
    side->staged = side->packed->handle;
    if (sends_directly(halo))
        return XB_OK;
    XB_TRY(xb_allocate_pinned(device, side->packed->bytes, &side->staged, error));
    xb_declare_scratch(device, side->staged);
    return XB_OK;
}

static xb_status create(xb_halo *halo, const xb_halo_map *map, xb_error *error) {
    const xb_kernel_spec spec = {
        .file = "halo/move.cl",
        .name = "move_halo",
        .group_size = GROUP_SIZE,
        .defines = {{"REAL_SIZE", (int64_t)map->word_size}},
        .host = XB_FOR_PRECISION(xb_cpu_move_halo, map->word_size),
    };
    XB_TRY(create_side(halo, &halo->out, &map->out, error));
    XB_TRY(create_side(halo, &halo->in, &map->in, error));
    return halo->out.words + halo->in.words > 0 ? xb_build(halo->device, &spec, &halo->kernel, error) : XB_OK;
}

xb_status xb_halo_create(xb_halo *halo, xb_device *device, xb_halo_map *map, xb_error *error) {
    *halo = (xb_halo){device, NULL, map->word_size, map->repeats, .stride = map->stride};
    const xb_status status = create(halo, map, error);
    xb_halo_map_free(map);
    return status;
}

static xb_status move(const xb_halo *halo, const xb_halo_side *side, const xb_buffer *array, uint32_t how,
                      xb_error *error) {
    if (side->words == 0)
        return XB_OK;
    const xb_argument arguments[] = {{.buffer = array},        {.buffer = side->packed},  {.buffer = side->offsets},
                                     XB_BY_VALUE(side->words), XB_BY_VALUE(halo->stride), XB_BY_VALUE(halo->repeats),
                                     XB_BY_VALUE(how)};
    return xb_launch(halo->kernel, xb_ceil_div(side->words, GROUP_SIZE), arguments, XB_COUNT(arguments), error);
}

static size_t bytes_to_copy(const xb_halo *halo, const xb_halo_side *side) {
    return sends_directly(halo) ? 0 : side->words * halo->word_size;
}

static void post(const xb_halo *halo) {
    const size_t item_bytes = halo->repeats * halo->word_size;
    xb_post_messages(halo->in.messages, halo->in.message_count, halo->in.staged, item_bytes, true);
    xb_post_messages(halo->out.messages, halo->out.message_count, halo->out.staged, item_bytes, false);
    halo->device->exchanges++;
    halo->device->traffic.sent_bytes += (double)(halo->out.words * halo->word_size);
}

xb_status xb_start_exchange(const xb_halo *halo, const xb_buffer *from, xb_error *error) {
    if (!halo->kernel)
        return XB_OK;
    XB_TRY(move(halo, &halo->out, from, HALO_PACK, error));
    XB_TRY(xb_start_copy(halo->device, halo->out.packed, halo->out.staged, bytes_to_copy(halo, &halo->out), XB_TO_HOST,
                         error));
    if (sends_directly(halo))
        post(halo);
    return XB_OK;
}

/* Polls until the copies or the messages are done, and notes when the device ran out of work. */
static xb_status await(xb_device *device, bool messages, double *idle_since, xb_error *error) {
    for (xb_activity activity; true;) {
        XB_TRY(xb_poll(device, &activity, error));
        if (!activity.computes && *idle_since == 0)
            *idle_since = xb_now();
        if (messages ? xb_messages_are_done() : !activity.copies)
            return xb_check_interrupt(error);
        if (!messages)
            sched_yield();
    }
}

xb_status xb_finish_exchange(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error) {
    if (!halo->kernel)
        return XB_OK;
    double idle_since = 0;
    XB_TRY(await(halo->device, false, &idle_since, error));
    if (!sends_directly(halo))
        post(halo);
    XB_TRY(await(halo->device, true, &idle_since, error));
    if (bytes_to_copy(halo, &halo->in) > 0) {
        XB_TRY(xb_start_copy(halo->device, halo->in.packed, halo->in.staged, bytes_to_copy(halo, &halo->in),
                             XB_TO_DEVICE, error));
        XB_TRY(await(halo->device, false, &idle_since, error));
    }
    halo->device->traffic.exposed_seconds += idle_since > 0 ? xb_now() - idle_since : 0;
    return move(halo, &halo->in, to, how, error);
}

xb_status xb_clear_halo(const xb_halo *halo, const xb_buffer *array, xb_error *error) {
    return move(halo, &halo->in, array, HALO_CLEAR, error);
}

xb_status xb_sum_across_devices(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first,
                                size_t count, xb_error *error) {
    if (xb_ranks() == 1)
        return XB_OK;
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
