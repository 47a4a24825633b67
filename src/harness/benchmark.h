/* What a benchmark implements. The harness calls, for each case:
     plan, check_inputs, list_checks        on each device, before any work
     create_problem                         once for all devices whose parameters are the same
     set_up, use_config, qualify, clear_inputs, run, check, count_work, run..., clear_inputs, run..., check, rate,
     observe                                on each device
   All ranks make these calls together, so any but plan may use comm/ranks.h; plan must give them all the same. A check
   counts with its worst value on any rank, and the observables are rank 0's. */
#ifndef XB_HARNESS_BENCHMARK_H
#define XB_HARNESS_BENCHMARK_H

#include "deck/section.h"
#include "device/code_options.h"
#include "device/device.h"
#include "harness/validation.h"

/* The work of one run, and what the case takes on a rank. The work is that of all ranks if the benchmark has the key
   process_grid; otherwise it is one rank's, and the harness multiplies it. */
typedef struct {
    uint64_t flops, bytes;       /* bytes are compulsory ones: each needed value moved once */
    uint64_t conventional_bytes; /* a customary count that includes cache hits, or 0 */
    double bytes_per_flop; /* if not 0, the case's GB/s are its figure of merit times this, and not from its time */
    uint64_t device_bytes, largest_buffer_bytes, host_bytes;
    uint64_t halo_bytes;       /* an estimate of the most that a rank sends in a run */
    double host_core_seconds;  /* a rough cost of generating and checking, for estimates */
    uint64_t observed_numbers; /* the total length of the observables that grow with the problem */
    uint64_t pairs;            /* a bound on the pairs of ranks that are timed */
    bool uses_fp64;
    bool runs_in_sets; /* HPCG's rule: each run is a round, and they go on until timed_seconds are reached */
    double timed_seconds;
    const char *skip_reason; /* why the device cannot run this case at all, or NULL */
} xb_needs;

/* No set of HPCG's 50 iterations is quicker, since each has three sums and seven sweeps in a row. */
#define XB_QUICKEST_SET_SECONDS 1e-3

/* What a run writes, but for scratch. The harness poisons all of it, and --inject damages one element. */
typedef struct {
    const xb_buffer *buffer;
    size_t real_size;
    uint64_t element;               /* the index of one that is not padding */
    double magnitude;               /* of a typical element */
    const xb_buffer *const *others; /* further outputs, also poisoned */
    size_t other_count;
    void *pinned; /* an output in pinned memory, or NULL. It then holds the element, and `buffer` may be NULL. */
    size_t pinned_bytes;
} xb_output;

/* The number of timed runs, their seconds in all, and the median of the samples. */
typedef struct {
    size_t count;
    double sum, median;
} xb_run_seconds;

typedef struct {
    char text[192];
} xb_config_name;

/* How ranks can split the size that a benchmark's first key gives. With no directions it is the whole problem's. */
typedef struct {
    const char *prefix; /* of the extents in the key's text, or NULL */
    unsigned directions;
    uint64_t extents[XB_MAX_EXTENTS];
    uint64_t steps[XB_MAX_EXTENTS], least; /* a part's extents are multiples of the steps, and at least so long */
    bool wraps_in_place;                   /* a direction that is not split has no halo */
    size_t other_count;                    /* the place of a key whose count the ranks share out too, or 0 */
} xb_size_shape;

typedef struct xb_benchmark {
    const char *name, *summary;
    const xb_key *keys;
    /* Optional: counts the changes after which the same case is other work, from 1 for none, and says what the latest
       was. Cases of different revisions are not compared. */
    struct {
        unsigned number;
        const char *change;
    } revision;
    /* Optional: the observable, in GFLOP/s, by which the benchmark is shown, compared and rated, instead of by its
       time. `rate` gives it. */
    struct {
        const char *observable, *title;
    } merit;
    /* Its bytes cross links and not the device's memory, so neither the triad, the cache nor the peak bears on them.
       With --inject short it moves half of them. */
    bool times_links;
    /* Replaces any `auto` among the parameters, which are in the order of the keys. */
    xb_needs (*plan)(xb_value *parameters, const xb_device_info *device);
    /* In place of plan, for a benchmark that times pairs of ranks. Its work is that of all ranks. */
    xb_needs (*plan_pairs)(xb_value *parameters, const xb_device_info *device, unsigned ranks, unsigned largest_node);
    /* Optional, for strong scaling and the size of the whole. It takes planned parameters. */
    xb_size_shape (*shape)(const xb_value *parameters);
    /* Optional: examines the files that a planned case names, and stops the run if they are bad. It is not called for a
       skipped case, unless the whole section is skipped: then it may say what is wrong with the input. */
    xb_status (*check_inputs)(const xb_value *parameters, xb_error *error);
    /* Takes planned parameters, and opens no file, so that `xbench verify` can call it too. */
    void (*list_checks)(const xb_value *parameters, xb_check_list *list);
    /* Optional: host data and references that all backends share. A problem is freed even if creating it failed. */
    xb_status (*create_problem)(const xb_value *parameters, uint64_t seed, void **problem, xb_error *error);
    void (*free_problem)(void *problem);
    /* The harness provides this many zeroed bytes of state, and frees them and all that is on the device. */
    size_t state_size;
    xb_status (*set_up)(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error);
    /* Optional: frees what the state holds on the host. */
    void (*free_state)(void *state);
    /* Optional: builds the kernels for a launch configuration from 0 up, in order of preference, and names it. Leaves
       the name empty when there are no more. XB_NO_RESOURCE passes over one that the device cannot run. */
    xb_status (*use_config)(void *state, size_t config, xb_config_name *name, xb_error *error);
    /* Its run heeds the device's `overlaps`, so that tuning can choose. */
    bool may_overlap;
    /* What the kernels of use_config leave for tuning to decide. */
    xb_open_choice open_choice;
    /* Optional: a short stand-in for a run, by which the launch configurations are compared. */
    xb_status (*tuning_run)(void *state, xb_error *error);
    /* Optional: tests of the implementation, made once before the checked run. */
    xb_status (*qualify)(void *state, xb_validation *validation, xb_error *error);
    /* Optional: clears what a run writes into buffers that also hold its inputs, such as their halos. */
    xb_status (*clear_inputs)(void *state, xb_error *error);
    /* Enqueues one run. Every run does the same work and writes the same output, and none launches fewer work-groups
       than the checked one. */
    xb_status (*run)(void *state, xb_error *error);
    /* In place of run, for one that is made of steps. A sample repeats each step by itself after a barrier, and its
       time is the sum of the steps' times on their slowest ranks. `finish` follows outside the clock. It gets this
       rank's own seconds for one repeat in a timed sample, and otherwise NaN. A long soak calls `merge` to have
       those seconds averaged over each two neighbouring samples, from the sample `first` on. */
    struct {
        size_t (*count)(const void *state);
        xb_status (*run)(void *state, size_t step, xb_error *error);
        xb_status (*finish)(void *state, size_t step, double seconds, xb_error *error);
        void (*merge)(void *state, size_t first);
    } steps;
    xb_status (*check)(void *state, xb_validation *validation, xb_error *error);
    /* Optional: the last observables of a case that has passed its checks. It comes straight after an agreement. */
    xb_status (*observe)(void *state, xb_validation *validation, xb_error *error);
    /* Both are optional, and see no state, so that `xbench verify` can call them too; it may lack observables. The
       first corrects the work, where only a run can tell it. The second observes what follows from a valid case's
       times, and gives XB_INVALID if the observables contradict the parameters. */
    void (*count_work)(const xb_value *parameters, const xb_device_info *device, const xb_validation *validation,
                       xb_needs *needs);
    xb_status (*rate)(const xb_value *parameters, xb_run_seconds seconds, xb_validation *validation, xb_error *error);
} xb_benchmark;

static inline unsigned xb_revision_of(const xb_benchmark *benchmark) {
    return benchmark->revision.number ? benchmark->revision.number : 1;
}

/* Ends with NULL. */
extern const xb_benchmark *const xb_benchmarks[];

/* The benchmark's own checks, and those that the harness makes of every case. */
xb_check_list xb_required_checks(const xb_benchmark *benchmark, const xb_value *parameters);

xb_benchmark_lister xb_benchmark_section;
xb_status xb_find_benchmark(const char *name, const xb_benchmark **benchmark, xb_error *error);

#endif
