/* stream.launch: the cost of a kernel that does next to nothing. */
#include "base/random.h"
#include "base/text.h"
#include "harness/benchmark.h"
#include "workloads/stream/kernels.h"

typedef struct {
    xb_device *device;
    const xb_buffer *out;
    xb_kernel *kernel;
    float token;
} launch_state;

static const xb_key keys[] = {{0}};

static xb_needs plan(xb_value *parameters, const xb_device_info *device) {
    (void)parameters, (void)device;
    return (xb_needs){.device_bytes = sizeof(float), .largest_buffer_bytes = sizeof(float)};
}

static void list_checks(const xb_value *parameters, xb_check_list *list) {
    (void)parameters;
    xb_require_error_checks(list, 0);
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    (void)parameters, (void)problem;
    launch_state *s = state;
    s->device = device;
    s->token = (float)xb_random_signed(xb_random_key(seed, 0), 0);
    XB_TRY(xb_allocate(device, sizeof s->token, &s->out, error));
    *output = (xb_output){.buffer = s->out, .real_size = sizeof s->token, .magnitude = 1};
    return XB_OK;
}

static xb_status use_config(void *state, size_t config, xb_config_name *name, xb_error *error) {
    static const xb_kernel_spec spec = {
        .file = "stream/launch.cl",
        .name = "stream_launch",
        .group_size = 1,
        .defines = {{"REAL_SIZE", sizeof(float)}},
        .host = xb_cpu_launch_fp32,
    };
    launch_state *s = state;
    if (config > 0)
        return XB_OK;
    xb_print(name->text, sizeof name->text, "%s",
             s->device->info.driver->runs_host_kernels ? "parallel region" : "group=1");
    return xb_build(s->device, &spec, &s->kernel, error);
}

static xb_status run(void *state, xb_error *error) {
    const launch_state *s = state;
    const xb_stream_launch_arguments arguments = {.out.buffer = s->out, .token = XB_BY_VALUE(s->token)};
    return XB_LAUNCH(s->kernel, 1, arguments, error);
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    const launch_state *s = state;
    float written;
    xb_error_statistics stats = {0};
    XB_TRY(xb_read(s->device, s->out, 0, &written, sizeof written, error));
    xb_stats_add_error(&stats, fabs(xb_stats_load(&stats, &written, sizeof written, 0) - (double)s->token));
    return xb_add_error_checks(validation, &stats, error);
}

const xb_benchmark xb_stream_launch = {
    .name = "stream.launch",
    .summary = "the cost of launching a kernel, which stores one word",
    .keys = keys,
    .plan = plan,
    .list_checks = list_checks,
    .state_size = sizeof(launch_state),
    .set_up = set_up,
    .use_config = use_config,
    .run = run,
    .check = check,
};
