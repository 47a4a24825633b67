/* comm.host: copies between pinned memory and the device. */
#include "base/integer.h"
#include "comm/copies.h"
#include "workloads/comm/words.h"

enum { KEY_SIZE, KEY_DIRECTION };
enum { DIRECTIONS = 2 };

/* A choice has a bit for each xb_direction. */
static const xb_choice direction_choices[] = {{"to-device", 1 << XB_TO_DEVICE, "to_device h2d"},
                                              {"to-host", 1 << XB_TO_HOST, "to_host d2h"},
                                              {"both", 1 << XB_TO_DEVICE | 1 << XB_TO_HOST, NULL},
                                              {0}};

static const xb_key keys[] = {
    [KEY_SIZE] = {"size", "auto", "bytes in a copy; auto is 256MiB where memory allows", xb_parse_bytes, .min = 8,
                  .max = UINT64_C(1) << 40},
    [KEY_DIRECTION] = {"direction", "to-device", "of the copy; both makes one each way at once", xb_parse_choice,
                       .choices = direction_choices},
    {0},
};

typedef struct {
    xb_device *device;
    xb_copy copies[DIRECTIONS];
    xb_words words[DIRECTIONS];
    size_t count;
} host_state;

static xb_needs plan(xb_value *parameters, const xb_device_info *device) {
    if (parameters[KEY_SIZE].number == 0)
        xb_set_bytes(&parameters[KEY_SIZE], xb_size_that_fits(256 * XB_MIB, DIRECTIONS, device));
    const uint64_t size = parameters[KEY_SIZE].number,
                   bytes = size * (uint64_t)__builtin_popcountl(parameters[KEY_DIRECTION].number);
    return (xb_needs){.bytes = bytes,
                      .device_bytes = bytes,
                      .largest_buffer_bytes = size,
                      .host_bytes = bytes,
                      .host_core_seconds = 3e-9 * (double)bytes};
}

static xb_status set_up_copy(xb_device *device, xb_words words, xb_copy *copy, xb_output *output, xb_error *error) {
    XB_TRY(xb_allocate_pinned(device, copy->bytes, &copy->pinned, error));
    if (copy->direction == XB_TO_HOST) {
        output->pinned = copy->pinned;
        output->pinned_bytes = copy->bytes;
        return xb_words_to_device(words, device, &copy->buffer, error);
    }
    xb_words_to_host(words, copy->pinned);
    XB_TRY(xb_allocate(device, copy->bytes, &copy->buffer, error));
    output->buffer = copy->buffer;
    return XB_OK;
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    (void)problem;
    host_state *s = state;
    const uint64_t bytes = parameters[KEY_SIZE].number;
    s->device = device;
    *output = xb_output_of_words(bytes);
    for (unsigned direction = 0; direction < DIRECTIONS; direction++) {
        if (!(parameters[KEY_DIRECTION].number >> direction & 1))
            continue;
        s->words[s->count] = xb_words_of(seed, xb_rank(), direction, bytes);
        s->copies[s->count] = (xb_copy){.bytes = bytes, .direction = (xb_direction)direction};
        XB_TRY(set_up_copy(device, s->words[s->count], &s->copies[s->count], output, error));
        s->count++;
    }
    return XB_OK;
}

/* The host waits for each run, as it does for a halo's copies, so a small size gives the latency. */
static xb_status run(void *state, xb_error *error) {
    const host_state *s = state;
    for (size_t i = 0; i < s->count; i++) {
        xb_copy copy = s->copies[i];
        copy.bytes = xb_moved(s->device, copy.bytes);
        XB_TRY(xb_start_copy(s->device, copy, error));
    }
    for (const xb_copy *copy = s->copies; copy < s->copies + s->count; copy++)
        XB_TRY(
            xb_await_copy(s->device, copy->direction, s->device->started_copies[copy->direction], &(double){0}, error));
    return XB_OK;
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    const host_state *s = state;
    xb_error_statistics stats = {0};
    for (size_t i = 0; i < s->count; i++)
        if (s->copies[i].direction == XB_TO_HOST)
            xb_check_words_on_host(s->words[i], s->copies[i].pinned, &stats);
        else
            XB_TRY(xb_check_words_on_device(s->words[i], s->device, s->copies[i].buffer, &stats, error));
    return xb_add_error_checks(validation, &stats, error);
}

const xb_benchmark xb_comm_host = {
    .name = "comm.host",
    .summary = "a copy between pinned memory and the device, on all ranks at once",
    .keys = keys,
    .times_links = true,
    .plan = plan,
    .list_checks = xb_list_exact_checks,
    .state_size = sizeof(host_state),
    .set_up = set_up,
    .run = run,
    .check = check,
};
