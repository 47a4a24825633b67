/* comm.allreduce: a sum over the ranks, from device to device. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/random.h"
#include "comm/mpi_calls.h"
#include "comm/reduce/rank_sum.h"
#include "deck/transport_key.h"
#include "harness/statistics.h"
#include "workloads/comm/words.h"

enum { KEY_COUNT, KEY_TRANSPORT };

/* Terms are whole numbers below twice this, so their sum is exact in any order. */
enum { TERM_RANGE = 1 << 20 };

/* The sums on the host are timed in batches of about BATCH_SECONDS, after a few calls that show how many that takes. */
enum { BATCHES = 15, FIRST_CALLS = 8, MAX_CALLS = 4096 };
#define BATCH_SECONDS 2e-3

static const xb_key keys[] = {
    [KEY_COUNT] = {"count", "1", "fp64 values that are summed together", xb_parse_count, .min = 1, .max = MAX_SUMS},
    [KEY_TRANSPORT] = XB_TRANSPORT_KEY,
    {0},
};

typedef struct {
    xb_device *device;
    uint32_t count;
    uint64_t runs;
    double terms[MAX_SUMS], sums[MAX_SUMS]; /* before each rank adds the number of the run */
    const xb_buffer *values;
    xb_kernel *store;
    xb_rank_sum sum;
} allreduce_state;

typedef void host_sum(double *values, size_t count);

/* A sum's cost is its latency, so it counts no bytes. */
static xb_needs plan(xb_value *parameters, const xb_device_info *device) {
    (void)device;
    const uint64_t bytes = parameters[KEY_COUNT].number * sizeof(double);
    return (xb_needs){.device_bytes = bytes, .largest_buffer_bytes = bytes, .uses_fp64 = true};
}

static double term(uint64_t seed, unsigned rank, unsigned index) {
    return (double)(1 + xb_random_bits(xb_random_key(seed, rank), index) % TERM_RANGE);
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    static const xb_kernel_spec store = {"store_sums.cl", "store_sums", 1, .defines = {{"REAL_SIZE", sizeof(double)}},
                                         .host = xb_cpu_store_sums_fp64};
    (void)problem;
    allreduce_state *s = state;
    s->device = device;
    s->count = (uint32_t)parameters[KEY_COUNT].number;
    for (unsigned i = 0; i < s->count; i++) {
        s->terms[i] = term(seed, xb_rank(), i);
        for (unsigned rank = 0; rank < xb_ranks(); rank++)
            s->sums[i] += term(seed, rank, i);
    }
    XB_TRY(xb_allocate(device, s->count * sizeof(double), &s->values, error));
    *output =
        (xb_output){.buffer = s->values, .real_size = sizeof(double), .element = s->count - 1, .magnitude = TERM_RANGE};
    XB_TRY(xb_build(device, &store, &s->store, error));
    return xb_rank_sum_create(&s->sum, device, sizeof(double), error);
}

/* A kernel leaves the terms, as a solver's does. They differ from run to run, so an earlier run's give a wrong sum. */
static xb_status run(void *state, xb_error *error) {
    allreduce_state *s = state;
    const uint32_t first = 0, count = (uint32_t)xb_moved(s->device, s->count);
    double terms[MAX_SUMS];
    s->runs++;
    for (size_t i = 0; i < MAX_SUMS; i++)
        terms[i] = s->terms[i] + (double)(s->runs % TERM_RANGE);
    const xb_store_sums_arguments arguments = {.values.buffer = s->values,
                                               .first = XB_BY_VALUE(first),
                                               .count = XB_BY_VALUE(count),
                                               .sums = XB_BY_VALUE(terms)};
    XB_TRY(XB_LAUNCH(s->store, 1, arguments, error));
    return xb_sum_across_devices(&s->sum, s->values, first, count, error);
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    const allreduce_state *s = state;
    const double added = (double)(s->runs % TERM_RANGE) * xb_ranks();
    double sums[MAX_SUMS];
    xb_error_statistics stats = {0};
    XB_TRY(xb_read(s->device, s->values, 0, sums, s->values->bytes, error));
    for (size_t i = 0; i < s->count; i++)
        xb_stats_add_error(&stats, fabs(xb_stats_load(&stats, sums, sizeof *sums, i) - (s->sums[i] + added)));
    return xb_add_error_checks(validation, &stats, error);
}

/* This rank's seconds for one call, or NaN if a sum was wrong. */
static double time_calls(const allreduce_state *s, host_sum *sum, size_t calls) {
    bool is_right = true;
    const double start = xb_now();
    for (size_t call = 0; call < calls; call++) {
        double values[MAX_SUMS];
        memcpy(values, s->terms, sizeof values);
        sum(values, s->count);
        for (size_t i = 0; i < s->count; i++)
            is_right &= values[i] == s->sums[i];
    }
    return is_right ? (xb_now() - start) / (double)calls : NAN;
}

/* Nothing here can fail. The ranks settle the number of calls by a sum of whole numbers, which gives all the same. */
static void time_batches(const allreduce_state *s, host_sum *sum, double seconds[BATCHES]) {
    time_calls(s, sum, FIRST_CALLS);
    double wishes = ceil(fmin(BATCH_SECONDS / time_calls(s, sum, FIRST_CALLS), MAX_CALLS));
    sum(&wishes, 1);
    for (size_t batch = 0; batch < BATCHES; batch++)
        seconds[batch] = time_calls(s, sum, (size_t)fmax(fmin(wishes / xb_ranks(), MAX_CALLS), 1));
}

static xb_status observe_median(xb_validation *validation, const char *name, const char *call, double seconds[BATCHES],
                                xb_error *error) {
    xb_largest_over_ranks(seconds, BATCHES);
    XB_TRY(xb_check_interrupt(error));
    for (size_t batch = 0; batch < BATCHES; batch++)
        if (isnan(seconds[batch]))
            return XB_FAIL(error, XB_FAILED, "%s gave a wrong sum", call);
    xb_statistics statistics;
    XB_TRY(xb_summarise(seconds, 1, BATCHES, &statistics, error));
    return xb_observe(validation, name, statistics.median, error);
}

/* The blocking calls come first, straight after the harness's agreement. */
static xb_status observe(void *state, xb_validation *validation, xb_error *error) {
    if (xb_ranks() == 1 || xb_ranks() < (unsigned)xb_the_world()->size) /* the library would wait for all */
        return XB_OK;
    double of_library[BATCHES], own[BATCHES];
    time_batches(state, xb_mpi->blocking_sum, of_library);
    time_batches(state, xb_sum_over_ranks, own);
    XB_TRY(observe_median(validation, "host_sum_seconds", "xbench's sum on the host", own, error));
    return observe_median(validation, "mpi_allreduce_seconds", "MPI_Allreduce", of_library, error);
}

const xb_benchmark xb_comm_allreduce = {
    .name = "comm.allreduce",
    .summary = "a sum over the ranks as the solvers make it, from device to device",
    .keys = keys,
    .times_links = true,
    .plan = plan,
    .list_checks = xb_list_exact_checks,
    .state_size = sizeof(allreduce_state),
    .set_up = set_up,
    .run = run,
    .check = check,
    .observe = observe,
};
