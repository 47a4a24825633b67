/* A result record as structs, for all that judges or shows it. Members are the fields of docs/results.md. Strings
   point into the record, and are "" where it has none; numbers are NaN there. */
#ifndef XB_RESULT_VIEW_H
#define XB_RESULT_VIEW_H

#include "base/json.h"
#include "harness/statistics.h"
#include "harness/trial.h"
#include "result/rules.h"

enum { XB_MAX_RESULT_DEVICES = 16, XB_MAX_NAMED_RANKS = 8 }; /* the schema limits the devices */
enum { XB_CACHE_RESIDENT = 1, XB_ABOVE_PEAK = 2, XB_UNSTABLE = 4 };

extern const char *const xb_status_names[XB_CASE_FAILED + 1];

/* What was measured in a case, or with mode = each on one rank of it. */
typedef struct {
    xb_case_status status;
    unsigned flags;
    const cJSON *throttle_reasons; /* a list, unless they could not be read */
    const char *device;
    double flops, bytes, conventional_bytes; /* work of one run */
    double bytes_per_flop;                   /* if it has this, its GB/s are its figure of merit times this */
    xb_statistics seconds;
    double gflops, gbytes_per_second, fraction_of_triad;
    double merit;                          /* the benchmark's figure of merit, if it declares one */
    const char *host, *uuid, *pci_address; /* only a rank has these and the following members */
    double rank, fraction_of_median;
    bool is_slow;
} xb_figures;

/* The xb_transport_kind of a name, or XB_UNKNOWN_TRANSPORT for one of a later xbench. */
enum { XB_UNKNOWN_TRANSPORT = XB_ONLY_GPU_MPI + 1 };
int xb_find_transport(const char *name);

typedef struct {
    double ranks, rank, neighbour;
    const char *reason;
    bool backend_lacks_peers;
} xb_fallback_view;

/* One rank of a pair. Nodes are numbered within the case, and so are a node's places. */
typedef struct {
    double rank;
    const char *host;
    size_t node, place, node_size;
} xb_pair_end;

/* An element of the observable `pairs`, as result/pairs.h judges it. */
typedef struct {
    xb_pair_end ends[2];
    const char *transport, *reason;
    int kind; /* of the transport */
    double step, seconds, q1, q3, gbytes_per_second;
    double fraction_of_like; /* its speed against the pairs that it is held against; NaN if it is not judged */
    bool is_slow;
} xb_pair_view;

/* A device's series in a soak, as result/fading.h judges it. */
typedef struct {
    xb_figures device;                 /* its rank, names and address, and the bytes of a run */
    const cJSON *lists[XB_QUANTITIES]; /* as stored; ranks that share a problem have the speed of the first */
    double warmed_at, checked_at, timed_seconds;
    double first[XB_QUANTITIES], last[XB_QUANTITIES]; /* the levels at its start and at its end */
    double loss;                                      /* the share of its first speed that it has lost by the end */
    bool is_judged, fades, is_slow; /* it is long enough; the loss is clear; and it is beyond the margin too */
} xb_series_view;

typedef struct {
    const char *benchmark, *label, *backend, *reason;
    const xb_benchmark *definition;          /* NULL if this xbench does not know the benchmark */
    const cJSON *parameters, *input_digests; /* strings, by the names of the benchmark's keys */
    const cJSON *flag_names, *samples;       /* lists as stored, with any flags of a later xbench */
    const cJSON *observables, *checks;       /* as stored, under the benchmark's own names */
    const char *mode, *scaling;              /* the run's mode and "weak", where the result is older than these */
    const char *whole, *part;                /* the sizes of the problem and of a rank's part */
    double speedup, efficiency, baseline;    /* against the case of that index, which has the fewest ranks */
    double duration, revision;
    xb_series_view *series;
    size_t series_count;
    bool is_ceiling, has_energy;
    double ranks, device_bytes, iterations, seconds_per_iteration;
    double column_iterations; /* the first, where `iterations` is a list with one for each column */
    double compute_seconds, exposed_seconds, reduction_seconds, reduction_range[2];
    const char *transport, *sums; /* the case's key, which is auto where it has none; and what carried its sums */
    double halo_bytes, overlap;   /* the latter is 0 or 1 */
    struct {
        double messages, bytes;
    } sent[XB_TRANSPORTS];
    double host_sum_seconds, mpi_allreduce_seconds;
    xb_fallback_view *fallbacks;
    xb_pair_view *pairs;
    size_t fallback_count, pair_count, slow_pair_count;
    double joules_per_run, watts, gbytes_per_joule;
    const char *why_no_energy;
    xb_figures figures, *each;
    size_t each_count;
} xb_case_view;

typedef struct {
    const xb_rules *rules; /* NULL if there is no rating */
    const char *device;
    double gbytes_per_second, efficiency, families[XB_MAX_FAMILIES]; /* in the order of the rules */
    double small;        /* the small-problem figure, or NaN under rules that have none */
    bool is_of_one_rank; /* every rank was rated, and this is the median */
} xb_rating;

/* One backend of the run, on rank 0. */
typedef struct {
    const char *backend, *name;
    bool is_cpu;
    double compute_units, cache_bytes, peak_gbytes_per_second;
    xb_rating rating;
} xb_device_view;

/* A slow rank: its figures in its worst case, that case, and the number of cases in which it is slow. */
typedef struct {
    xb_figures figures;
    const char *benchmark, *backend;
    double cases;
} xb_slow_rank;

typedef struct {
    int count;
    double first[XB_MAX_NAMED_RANKS];
} xb_rank_set;

typedef struct {
    const cJSON *record, *settings; /* the record is for generic dumps; the settings are [run]'s keys, as strings */
    int format_version;
    const char *started, *stopped, *version, *commit, *host, *mpi, *mode, *deck, *inject, *sha256;
    const char *kernel_sha256, *cpu_kernel_sha256;
    const char *identity;                         /* the digest that a result shares with its submissions */
    const char *site, *system, *vendor, *changes; /* a submission's site file; changes that are "none" are "" */
    const char *reference;                        /* the name of the installed reference that it was loaded as */
    bool is_complete, is_rated, is_submission, is_redacted;
    bool is_per_rank; /* several ranks each ran the deck alone */
    int ranks, nodes; /* a single process lists no nodes */
    xb_rank_set sharing_gpus, sharing_cores;
    double threads, planned_cases, slow_margin; /* the margin is a fraction */
    int status_counts[XB_CASE_FAILED + 1];
    const xb_rules *rules; /* those of its ratings, or else those to which its cases come nearest */
    xb_device_view *devices;
    xb_case_view *cases;
    xb_slow_rank *slow_ranks;
    size_t device_count, case_count, slow_rank_count;
    size_t slow_pair_count;   /* over all cases */
    xb_case_view *unfinished; /* soaks that were cut short, which have only an identity and series */
    size_t unfinished_count, slow_series_count;
} xb_run_view;

/* Takes time in proportion to the record, which must outlive the view. The caller frees the view even if this fails. */
xb_status xb_view_run(const cJSON *record, xb_run_view *run, xb_error *error);
void xb_free_run_view(xb_run_view *run);

/* The figures of each member of a list of cases or ranks, or NULL without memory. Free them with cJSON_free. */
xb_figures *xb_view_figures(const cJSON *list, size_t *count);

/* The run's device of this backend, and the same in a list of the record. NULL if there is none. */
const xb_device_view *xb_find_device(const xb_run_view *run, const char *backend);
const cJSON *xb_find_backend(const cJSON *list, const char *backend);

/* The rule for the flag cache-resident. A cache of unknown size is taken to have 32 MiB. */
static inline bool xb_counts_as_cached(double device_bytes, double cache_bytes) {
    return device_bytes < 4 * (cache_bytes > 0 ? cache_bytes : 32 << 20);
}

static inline bool xb_times_links(const xb_case_view *c) {
    return c->definition && c->definition->times_links;
}

static inline bool xb_has_slow_parts(const xb_run_view *run) {
    return run->slow_rank_count + run->slow_pair_count + run->slow_series_count > 0;
}

static inline bool xb_went_wrong(xb_case_status status) {
    return status == XB_CASE_INVALID || status == XB_CASE_FAILED;
}

/* The GB/s of the median run, without what a figure of merit charges besides. */
static inline double xb_gbytes_of_a_run(const xb_figures *figures) {
    return figures->bytes_per_flop > 0 ? figures->bytes / figures->seconds.median / 1e9 : figures->gbytes_per_second;
}

static inline bool xb_has_same_work(const xb_figures *a, const xb_figures *b) {
    return a->flops == b->flops && a->bytes == b->bytes &&
           fmax(a->conventional_bytes, -1) == fmax(b->conventional_bytes, -1); /* most cases have NaN */
}

#endif
