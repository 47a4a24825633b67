#include "comm/peer/peers.h"

#include "base/clock.h"
#include "comm/ranks.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* Pinned memory. Kernels read the word; the flags are copied over the board's to end the driver's waits. */
struct xb_release {
    atomic_uint word;
    unsigned flags[CHANNELS][MAX_PEERS];
};

static xb_status write_address(const xb_peers *peers, size_t offset, const void *address, xb_error *error) {
    return xb_write(peers->device, peers->board, offset, &(uint64_t){(uintptr_t)address}, sizeof(uint64_t), error);
}

static xb_status launch_await(const xb_peers *peers, xb_signals signals, xb_error *error) {
    return xb_launch(peers->await, 1, &(xb_argument)XB_BY_VALUE(signals), 1, error);
}

/* Vendors' clocks tick at different rates, so the device's is held against the host's. */
static xb_status read_clocks(const xb_peers *peers, uint64_t *tick, double *second, xb_error *error) {
    XB_TRY(launch_await(peers, xb_signals_of(peers, SUM_CHANNEL, 0, START_CLOCK), error));
    XB_TRY(xb_wait(peers->device, error));
    *second = xb_now();
    return xb_read(peers->device, peers->board, offsetof(xb_board, started_at[SUM_CHANNEL]), tick, sizeof *tick, error);
}

xb_status xb_peers_create(xb_peers *peers, xb_device *device, const xb_buffer *board, xb_error *error) {
    const xb_kernel_spec await = {"peer/await.cl", "await_peers", MAX_PEERS,
                                  .defines = {{"REAL_SIZE", sizeof(double)}, {"WITH_PEERS", 1}},
                                  .host = xb_cpu_meet_peers_fp64};
    *peers = (xb_peers){.device = device};
    XB_TRY(xb_build(device, &await, &peers->await, error));
    XB_TRY(xb_allocate_pinned(device, sizeof *peers->release, (void **)&peers->release, error));
    atomic_init(&peers->release->word, 0);
    device->watch = xb_listen_to_ranks;
    peers->board = board;
    XB_TRY(xb_fill(device, peers->board, 0, error));
    XB_TRY(write_address(peers, offsetof(xb_board, release), &peers->release->word, error));
    return read_clocks(peers, &peers->first_tick, &peers->first_second, error);
}

xb_status xb_add_peer(const xb_peers *peers, unsigned place, const xb_buffer *board, xb_error *error) {
    return write_address(peers, offsetof(xb_board, boards) + place * sizeof(uint64_t), board->handle, error);
}

xb_signals xb_signals_of(const xb_peers *peers, unsigned channel, uint64_t with, unsigned steps) {
    return (xb_signals){.board = (uintptr_t)peers->board->handle,
                        .peers = with,
                        .own = xb_ranks_on_node().own,
                        .channel = channel,
                        .sequence = (uint32_t)peers->sequences[channel],
                        .steps = steps};
}

bool xb_takes_turns(const xb_peers *peers) {
    return peers->device->users > 1 && peers->device->info.driver->peers->await_flag;
}

static xb_status await_flags(const xb_peers *peers, xb_signals signals, xb_error *error) {
    const xb_device *device = peers->device;
    for (size_t peer = 0; peer < MAX_PEERS && !device->faults.drops_launches; peer++) {
        const size_t offset =
            offsetof(xb_board, flags) + ((size_t)signals.channel * MAX_PEERS + peer) * sizeof(unsigned);
        if (signals.peers >> peer & 1 && peer != signals.own)
            XB_TRY(
                device->info.driver->peers->await_flag(device->context, peers->board, offset, signals.sequence, error));
    }
    return XB_OK;
}

xb_status xb_await_peers(const xb_peers *peers, unsigned channel, uint64_t with, xb_error *error) {
    xb_signals signals = xb_signals_of(peers, channel, with, START_CLOCK | AWAIT_PEERS | STOP_CLOCK);
    if (xb_takes_turns(peers)) {
        XB_TRY(launch_await(peers, xb_signals_of(peers, channel, with, START_CLOCK), error));
        XB_TRY(await_flags(peers, signals, error));
        signals.steps = AWAIT_PEERS | STOP_CLOCK;
    }
    return launch_await(peers, signals, error);
}

xb_status xb_build_peer_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error) {
    const xb_kernel_spec spec = {"peer/sum.cl", "sum_over_peers", MAX_PEERS,
                                 .defines = {{"REAL_SIZE", (int64_t)real_size}, {"WITH_PEERS", 1}},
                                 .host = XB_FOR_PRECISION(xb_cpu_sum_over_peers, real_size)};
    return xb_build(device, &spec, kernel, error);
}

xb_status xb_launch_peer_sum(xb_kernel *kernel, const xb_buffer *values, uint32_t first, uint32_t count,
                             xb_signals signals, xb_error *error) {
    const uint32_t ranks = (uint32_t)__builtin_popcountl(signals.peers);
    const xb_peer_sum_arguments arguments = {.values.buffer = values,
                                             .first = XB_BY_VALUE(first),
                                             .count = XB_BY_VALUE(count),
                                             .ranks = XB_BY_VALUE(ranks),
                                             .signals = XB_BY_VALUE(signals)};
    return XB_LAUNCH(kernel, 1, arguments, error);
}

xb_status xb_sum_over_peers(xb_peers *peers, xb_kernel *kernel, const xb_buffer *values, uint32_t first, uint32_t count,
                            xb_error *error) {
    peers->sequences[SUM_CHANNEL]++;
    const uint64_t all = UINT64_MAX >> (MAX_PEERS - xb_ranks_on_node().count);
    xb_signals signals = xb_signals_of(peers, SUM_CHANNEL, all, START_CLOCK | SIGNAL_PEERS | AWAIT_PEERS | STOP_CLOCK);
    if (xb_takes_turns(peers)) {
        signals.steps = START_CLOCK | SIGNAL_PEERS;
        XB_TRY(xb_launch_peer_sum(kernel, values, first, count, signals, error));
        XB_TRY(await_flags(peers, signals, error));
        signals.steps = AWAIT_PEERS | STOP_CLOCK;
    }
    return xb_launch_peer_sum(kernel, values, first, count, signals, error);
}

xb_status xb_zero_peer_terms(const xb_peers *peers, xb_error *error) {
    static const xb_board blank;
    return peers->board ? xb_write(peers->device, peers->board, offsetof(xb_board, terms), blank.terms,
                                   sizeof blank.terms, error)
                        : XB_OK;
}

/* A late peer may lower a flag again, so the flags are raised until the device is idle. */
void xb_release_waits(const xb_peers *peers) {
    xb_device *device = peers->device;
    if (!peers->board)
        return;
    struct xb_release *release = peers->release;
    for (size_t channel = 0; channel < CHANNELS; channel++)
        for (size_t peer = 0; peer < MAX_PEERS; peer++)
            release->flags[channel][peer] = (uint32_t)peers->sequences[channel];
    const xb_copy raise = {peers->board, offsetof(xb_board, flags), release->flags, sizeof release->flags,
                           XB_TO_DEVICE};
    const bool raises_flags = xb_takes_turns(peers) && peers->sequences[SUM_CHANNEL] > 0;
    xb_error ignored; /* a device that has failed is not waiting */
    atomic_store(&release->word, 1);
    for (xb_activity activity; xb_poll(device, &activity, &ignored) == XB_OK && activity.computes; sched_yield())
        if (raises_flags && activity.copies[XB_TO_DEVICE] == 0)
            xb_start_copy(device, raise, &ignored);
    device->info.driver->wait(device->context, &ignored);
    atomic_store(&release->word, 0);
}

xb_status xb_count_peer_seconds(xb_peers *peers, xb_error *error) {
    if (!peers->board)
        return XB_OK;
    uint64_t tick, halo_ticks, sum_ticks;
    double second;
    xb_device *device = peers->device;
    XB_TRY(read_clocks(peers, &tick, &second, error));
    XB_TRY(xb_read(device, peers->board, offsetof(xb_board, halo_ticks), &halo_ticks, sizeof halo_ticks, error));
    XB_TRY(xb_read(device, peers->board, offsetof(xb_board, sum_ticks), &sum_ticks, sizeof sum_ticks, error));
    const double period =
        tick > peers->first_tick ? (second - peers->first_second) / (double)(tick - peers->first_tick) : 0;
    device->traffic.exposed_seconds += period * (double)(halo_ticks - peers->counted_halo_ticks);
    device->traffic.reduction_seconds += period * (double)(sum_ticks - peers->counted_sum_ticks);
    peers->counted_halo_ticks = halo_ticks;
    peers->counted_sum_ticks = sum_ticks;
    return XB_OK;
}
