/* comm.pair: exchanges between two ranks at a time, by the halos' transports. */
#include "base/array.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "deck/transport_key.h"
#include "harness/statistics.h"
#include "workloads/comm/kernels.h"
#include "workloads/comm/meetings.h"
#include "workloads/comm/words.h"

enum { KEY_SIZE, KEY_TRANSPORT };
enum { ACCESSES_OF_ITEM = 4 };

/* A node's round robin comes first, so the exchanges with peers have the lowest channels. */
_Static_assert(MAX_PEERS < CHANNELS, "each step with peers has a channel");

static const xb_key keys[] = {
    [KEY_SIZE] = {"size", "auto", "bytes that each rank of a pair sends; auto is 64MiB where memory allows",
                  xb_parse_bytes, .min = XB_ACCESS_BYTES, .max = UINT64_C(1) << 32},
    [KEY_TRANSPORT] = XB_TRANSPORT_KEY,
    {0},
};

typedef struct {
    xb_device *device;
    uint64_t seed, bytes;
    double messages; /* of all ranks in a run */
    xb_meetings meetings;
    xb_step_times times;
    const xb_buffer *message;
    xb_kernel *pack[2], *keep; /* pack is without peers, and with */
} pair_state;

/* The ranks of a node share a CPU's memory. Where nodes differ in their ranks, count_work corrects the bytes. */
static xb_needs plan(xb_value *parameters, const xb_device_info *device, unsigned ranks, unsigned largest_node) {
    const unsigned count = (unsigned)xb_ceil_div(ranks, largest_node);
    const xb_nodes nodes = {.count = count, .largest = largest_node};
    /* Nodes that are not full may be more than `count`. */
    const xb_nodes most = {.count = count == 1 ? 1 : 3, .largest = largest_node};
    const uint64_t steps = xb_count_steps(most), arrays = 1 + steps * (1 + xb_exchange_bytes(1));
    if (parameters[KEY_SIZE].number == 0)
        xb_set_bytes(&parameters[KEY_SIZE],
                     xb_size_that_fits(64 * XB_MIB, arrays * (device->is_gpu ? 1 : largest_node), device));
    const uint64_t size = parameters[KEY_SIZE].number;
    return (xb_needs){.bytes = size * xb_max_pairs(nodes, ranks) * (ranks > 1 ? 2 : 1),
                      .device_bytes = arrays * size,
                      .largest_buffer_bytes = 2 * size,
                      .host_bytes = device->driver->has_host_buffers ? 0 : 2 * steps * size,
                      .halo_bytes = xb_count_steps(nodes) * size,
                      .host_core_seconds = 2e-9 * (double)((1 + steps) * size),
                      .pairs = xb_max_pairs(most, ranks)};
}

static void count_work(const xb_value *parameters, const xb_device_info *device, const xb_validation *validation,
                       xb_needs *needs) {
    (void)device;
    const double messages = xb_observed(validation, "messages", 0);
    if (messages >= 1 && messages <= UINT32_MAX)
        needs->bytes = (uint64_t)messages * parameters[KEY_SIZE].number;
}

static xb_status build(xb_device *device, const char *name, xb_host_kernel host, bool with_peers, xb_kernel **kernel,
                       xb_error *error) {
    const xb_kernel_spec spec = {
        "comm/pair.cl", name, XB_PACKING_GROUP_SIZE,
        .defines = {{"REAL_SIZE", sizeof(float)}, {"STEPS", ACCESSES_OF_ITEM}, {"WITH_PEERS", with_peers}},
        .host = host};
    return xb_build(device, &spec, kernel, error);
}

static xb_status set_up_meeting(pair_state *s, xb_meeting *meeting, xb_error *error) {
    const xb_messages messages = {&(xb_message){s->bytes, meeting->partner}, meeting->partner != XB_NO_PARTNER, NULL};
    XB_TRY(xb_exchange_create(s->device, messages, messages, 1, &meeting->exchange, error));
    if (!meeting->exchange)
        return XB_OK;
    const bool with_peers = xb_has_peers(meeting->exchange);
    XB_TRY(build(s->device, "pack_message", xb_cpu_pack_message, with_peers, &s->pack[with_peers], error));
    return xb_allocate(s->device, s->bytes, &meeting->received, error);
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    (void)problem;
    pair_state *s = state;
    *s = (pair_state){.device = device, .seed = seed, .bytes = parameters[KEY_SIZE].number};
    XB_TRY(xb_words_to_device(xb_words_of(seed, xb_rank(), 0, s->bytes), device, &s->message, error));
    XB_TRY(build(device, "keep_message", xb_cpu_keep_message, false, &s->keep, error));
    XB_TRY(xb_find_partners(device, &s->meetings, error));
    const xb_buffer **received = (const xb_buffer **)xb_keep_on_host(device, s->meetings.count * sizeof(xb_buffer *));
    if (!received)
        return XB_OUT_OF_MEMORY(error);
    size_t partners = 0;
    for (xb_meeting *meeting = s->meetings.list; meeting < s->meetings.list + s->meetings.count; meeting++) {
        XB_TRY(set_up_meeting(s, meeting, error));
        if (meeting->exchange)
            received[partners++] = meeting->received;
    }
    *output = xb_output_of_words(s->bytes);
    output->buffer = received[0], output->others = received + 1, output->other_count = partners - 1;
    s->messages = xb_sum_of_ranks((double)partners);
    return xb_check_interrupt(error);
}

static void free_state(void *state) {
    free(((pair_state *)state)->times.seconds);
}

static size_t count_steps(const void *state) {
    return ((const pair_state *)state)->meetings.count;
}

static uint64_t work_items(const pair_state *s) {
    return xb_ceil_div(s->bytes / XB_ACCESS_BYTES, ACCESSES_OF_ITEM);
}

static xb_status run_step(void *state, size_t step, xb_error *error) {
    const pair_state *s = state;
    xb_exchange *exchange = s->meetings.list[step].exchange;
    if (!exchange)
        return XB_OK;
    const uint64_t accesses = xb_moved(s->device, s->bytes / XB_ACCESS_BYTES);
    xb_pack_message_arguments arguments = {.message.buffer = s->message, .accesses = XB_BY_VALUE(accesses)};
    const xb_packer packer = {s->pack[xb_has_peers(exchange)], work_items(s), &arguments.to, sizeof arguments};
    XB_TRY(xb_start_exchange(exchange, packer, XB_NOTHING_BETWEEN, error));
    return xb_finish_exchange(exchange, error);
}

/* Keeps the last message for the checks, and poisons the inbox, so that the next sample cannot live on this one. */
static xb_status finish_step(void *state, size_t step, double seconds, xb_error *error) {
    pair_state *s = state;
    const xb_meeting *meeting = &s->meetings.list[step];
    if (!isnan(seconds)) {
        XB_TRY(XB_MAKE_ROOM(s->times.seconds, s->times.count, s->times.room, error));
        s->times.seconds[s->times.count++] = seconds;
    }
    if (!meeting->exchange)
        return XB_OK;
    const xb_inbox inbox = xb_inbox_of(meeting->exchange);
    const uint64_t accesses = s->bytes / XB_ACCESS_BYTES;
    const uint32_t groups = (uint32_t)xb_ceil_div(work_items(s), XB_PACKING_GROUP_SIZE);
    const xb_keep_message_arguments arguments = {.kept.buffer = meeting->received,
                                                 .inbox.buffer = inbox.buffer,
                                                 .first_byte = XB_BY_VALUE(inbox.first_byte),
                                                 .accesses = XB_BY_VALUE(accesses),
                                                 .groups = XB_BY_VALUE(groups)};
    XB_TRY(XB_LAUNCH(s->keep, groups, arguments, error));
    return xb_fill(s->device, inbox.buffer, XB_POISON, error);
}

static void merge_samples(void *state, size_t first) {
    pair_state *s = state;
    const size_t steps = s->meetings.count;
    s->times.count = steps * xb_merge_neighbours(s->times.seconds, steps, first, s->times.count / steps);
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    const pair_state *s = state;
    xb_error_statistics stats = {0};
    for (const xb_meeting *meeting = s->meetings.list; meeting < s->meetings.list + s->meetings.count; meeting++)
        if (meeting->exchange)
            XB_TRY(xb_check_words_on_device(xb_words_of(s->seed, meeting->partner, 0, s->bytes), s->device,
                                            meeting->received, &stats, error));
    XB_TRY(xb_observe(validation, "messages", s->messages, error));
    return xb_add_error_checks(validation, &stats, error);
}

static xb_status observe(void *state, xb_validation *validation, xb_error *error) {
    const pair_state *s = state;
    return xb_gather_pairs(s->device, s->meetings, s->times, s->bytes, validation, error);
}

const xb_benchmark xb_comm_pair = {
    .name = "comm.pair",
    .summary = "an exchange between two ranks by the halos' transports, for each pair of a node and some between nodes",
    .keys = keys,
    .times_links = true,
    .plan_pairs = plan,
    .list_checks = xb_list_exact_checks,
    .state_size = sizeof(pair_state),
    .set_up = set_up,
    .free_state = free_state,
    .steps = {count_steps, run_step, finish_step, merge_samples},
    .check = check,
    .observe = observe,
    .count_work = count_work,
};
