#include "result/rating.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/settings.h"
#include "result/facts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { QCD, HPCG, ICON, FAMILIES } family;
static const char *const family_names[FAMILIES] = {"qcd", "hpcg", "icon"};

enum { HPCG_BYTES_PER_FLOP = 4, HPCG_SECONDS = 30, CG_ITERATIONS = 100 };

typedef struct {
    family family;
    const char *benchmark, *title;
    const char *parameters; /* each must be met; the process grid is free */
    double bytes;           /* of one run on one rank. These are part of the rules, and no kernel may change them. */
} rated_case;

#define LATTICE "lattice=48x48x48x48 links=12 temporal_gauge=off gauge=random source=random "
#define TORUS                                                                                                          \
    "grid=torus:594x514 precision=fp64 boundary=periodic levels=80 schedule=kloop layout=vertical fill=random "

static const rated_case rated_cases[] = {
    {QCD, "staggered.dslash", "48^4 fp32", LATTICE "precision=fp32 vectors=1", 1146617856},
    {QCD, "staggered.dslash", "48^4 fp64 with 4 vectors", LATTICE "precision=fp64 vectors=4", 3057647616},
    {QCD, "staggered.cg", "48^4 fp64 with 100 iterations", LATTICE "precision=fp64 vectors=1 mass=0.05 iterations=100",
     547828531200},
    {HPCG, "hpcg.cg", "256^3 for 30 s", "size=256x256x256", 0},
    {ICON, "icon.nabla4", "torus:594x514 structured", TORUS "addressing=structured ordering=per-vertex", 1636493760},
    {ICON, "icon.interpolate", "torus:594x514 unstructured", TORUS "addressing=unstructured ordering=curve",
     1013649120},
    {ICON, "icon.chain2", "torus:594x514 structured",
     TORUS "addressing=structured ordering=per-vertex fusion=fused vertical=off", 1470401856},
};

/* The least that rules 1 allow. */
static const struct {
    size_t key;
    const char *min;
} timing_settings[] = {{XB_RUN_ROUNDS, "6"}, {XB_RUN_SAMPLES, "5"}, {XB_RUN_WARMUP, "3"}, {XB_RUN_SAMPLE_TIME, "10ms"}};

/* Of a count or a duration; NaN if the text is neither. */
static double amount_of(const xb_key *key, const char *text) {
    xb_value value = {0};
    if (key->parse(key, text, &value, &(xb_error){""}) != XB_OK)
        return NAN;
    return key->parse == xb_parse_duration ? value.seconds : (double)value.number;
}

static bool is_instance(const cJSON *entry, const rated_case *rated) {
    static const xb_key time_key = {.default_text = "", .parse = xb_parse_duration, .max = UINT64_C(1) << 50};
    const cJSON *parameters = xb_json_get(entry, "parameters");
    if (!xb_json_is(entry, "benchmark", rated->benchmark))
        return false;
    char list[512];
    xb_print(list, sizeof list, "%s", rated->parameters);
    for (char *rest = list; rest;) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");
        if (!xb_json_is(parameters, key, value))
            return false;
    }
    return rated->family != HPCG || amount_of(&time_key, xb_json_text(parameters, "time")) >= HPCG_SECONDS;
}

/* The first counts, so that repeating a case under other labels gains nothing. */
static const cJSON *find_instance(const cJSON *record, const char *backend, const rated_case *rated) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        if (xb_json_is(entry, "backend", backend) && is_instance(entry, rated))
            return entry;
    }
    return NULL;
}

bool xb_is_rated_case(const cJSON *entry) {
    for (size_t i = 0; i < XB_COUNT(rated_cases); i++)
        if (is_instance(entry, &rated_cases[i]))
            return true;
    return false;
}

static size_t count_rated_cases(const cJSON *record, const char *backend) {
    size_t found = 0;
    for (size_t i = 0; i < XB_COUNT(rated_cases); i++)
        found += find_instance(record, backend, &rated_cases[i]) != NULL;
    return found;
}

bool xb_is_nearly_rated(const cJSON *record) {
    const cJSON *device;
    cJSON_ArrayForEach (device, xb_devices_of(record)) {
        if (2 * count_rated_cases(record, xb_json_text(device, "backend")) >= XB_COUNT(rated_cases))
            return true;
    }
    return false;
}

/* The figures are a case's or one rank's. The rate is tested as well as the flag, which an edit could drop. */
static bool is_impossible(const cJSON *figures, double ranks, const cJSON *device) {
    const cJSON *flags = xb_json_get(figures, "flags");
    const bool exceeds_peak =
        xb_json_is(figures, "device", xb_json_text(device, "name")) &&
        xb_json_number(figures, "gbytes_per_second") / ranks > xb_json_number(device, "peak_gbytes_per_second");
    return (exceeds_peak || xb_json_lists(flags, "above-peak")) && !xb_json_lists(flags, "cache-resident");
}

/* Format 1 asked none of this. */
static xb_status check_figures(const cJSON *entry, const rated_case *rated, const cJSON *device, xb_error *reason) {
    const cJSON *rank;
    cJSON_ArrayForEach (rank, xb_json_get(entry, "each")) {
        const bool has_same_work =
            rated->family == HPCG || cJSON_Compare(xb_json_get(rank, "work"), xb_json_get(entry, "work"), true);
        const char *fault = !xb_json_is(rank, "status", "valid") ? xb_json_text(rank, "status")
                            : is_impossible(rank, 1, device)     ? "above the memory's peak"
                            : !has_same_work                     ? "credited with other work"
                                                                 : NULL;
        if (fault)
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s on %s, rank %.0f", rated->benchmark, fault,
                           xb_json_text(device, "backend"), xb_json_number(rank, "rank"));
    }
    return is_impossible(entry, xb_json_number(entry, "ranks"), device)
               ? XB_FAIL(reason, XB_BAD_INPUT, "%s is above the memory's peak on %s", rated->benchmark,
                         xb_json_text(device, "backend"))
               : XB_OK;
}

static xb_status check_iterations(const cJSON *entry, xb_error *reason) {
    const cJSON *observables = xb_json_get(entry, "observables");
    const double iterations = xb_json_element(xb_json_get(observables, "iterations"), 0);
    if (!observables || !xb_json_is(entry, "benchmark", "staggered.cg") || iterations == CG_ITERATIONS)
        return XB_OK;
    return XB_FAIL(reason, XB_BAD_INPUT, "staggered.cg ran %.0f of its %d iterations on %s", fmax(iterations, 0),
                   CG_ITERATIONS, xb_json_text(entry, "backend"));
}

static xb_status check_cases(const cJSON *record, const cJSON *device, bool as_in_format_1, xb_error *reason) {
    const char *backend = xb_json_text(device, "backend");
    const rated_case *missing = NULL;
    for (const rated_case *rated = rated_cases; rated < rated_cases + XB_COUNT(rated_cases); rated++) {
        const cJSON *entry = find_instance(record, backend, rated);
        missing = entry || missing ? missing : rated;
        if (!entry)
            continue;
        if (!xb_json_is(entry, "status", "valid"))
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s on %s", rated->benchmark, xb_json_text(entry, "status"),
                           backend);
        XB_TRY(check_iterations(entry, reason));
        if (!as_in_format_1)
            XB_TRY(check_figures(entry, rated, device, reason));
    }
    if (!xb_is_nearly_rated(record))
        return XB_FAIL(reason, XB_BAD_INPUT, "that needs the cases of the deck `rated`");
    return missing ? XB_FAIL(reason, XB_BAD_INPUT, "%s %s is missing, or has other keys than the deck `rated` gives it",
                             missing->benchmark, missing->title)
                   : XB_OK;
}

static xb_status check_run(const cJSON *record, bool as_in_format_1, xb_error *reason) {
    if (!cJSON_IsTrue(xb_json_get(record, "complete")) || cJSON_GetArraySize(xb_devices_of(record)) == 0)
        return XB_FAIL(reason, XB_BAD_INPUT, "the run is incomplete");
    const cJSON *item;
    cJSON_ArrayForEach (item, xb_json_get(record, "cases")) {
        if (xb_json_is(item, "status", "invalid"))
            return XB_FAIL(reason, XB_BAD_INPUT, "a case is invalid");
    }
    cJSON_ArrayForEach (item, xb_devices_of(record)) {
        XB_TRY(check_cases(record, item, as_in_format_1, reason));
    }
    if (!xb_json_is(record, "inject", "none"))
        return XB_FAIL(reason, XB_BAD_INPUT, "--inject damages the output");
    for (size_t i = 0; i < XB_COUNT(timing_settings); i++) {
        const xb_key *key = &xb_run_keys[timing_settings[i].key];
        const char *set = xb_json_text(xb_json_get(record, "settings"), key->name);
        if (!(amount_of(key, set) >= amount_of(key, timing_settings[i].min)))
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s, and the rules need %s", key->name, set[0] ? set : "unknown",
                           timing_settings[i].min);
    }
    return XB_OK;
}

xb_status xb_check_ratable(const cJSON *record, xb_error *reason) {
    return check_run(record, false, reason);
}

void xb_drop_unearned_ratings(cJSON *record) {
    if (xb_check_ratable(record, &(xb_error){""}) != XB_OK)
        xb_json_replace(record, "ratings", cJSON_CreateArray());
}

/* The figures that one rating is formed from: those of whole cases, or one rank's of each. */
typedef struct {
    const cJSON *cases[XB_COUNT(rated_cases)], *ceiling;
} rated_figures;

typedef struct {
    double overall, families[FAMILIES]; /* in GB/s */
    size_t rank;
    rated_figures figures;
} score;

static double score_case(const cJSON *figures, const rated_case *rated) {
    const bool is_rank = xb_json_get(figures, "rank");
    if (rated->family == HPCG)
        return HPCG_BYTES_PER_FLOP *
               xb_json_number(is_rank ? figures : xb_json_get(figures, "observables"), "rating_gflops");
    return rated->bytes * (is_rank ? 1 : xb_json_number(figures, "ranks")) /
           xb_json_number(xb_json_get(figures, "seconds"), "median") / 1e9;
}

static score score_figures(rated_figures figures, size_t rank) {
    double logs[FAMILIES] = {0}, counts[FAMILIES] = {0}, overall = 0;
    for (size_t i = 0; i < XB_COUNT(rated_cases); i++) {
        logs[rated_cases[i].family] += log(score_case(figures.cases[i], &rated_cases[i]));
        counts[rated_cases[i].family]++;
    }
    score s = {.rank = rank, .figures = figures};
    for (int f = 0; f < FAMILIES; f++) {
        s.families[f] = exp(logs[f] / counts[f]);
        overall += logs[f] / counts[f] / FAMILIES;
    }
    s.overall = exp(overall);
    return s;
}

static rated_figures find_figures(const cJSON *record, const char *backend) {
    rated_figures figures = {.ceiling = xb_json_get(record, "cases")->child};
    for (size_t i = 0; i < XB_COUNT(rated_cases); i++)
        figures.cases[i] = find_instance(record, backend, &rated_cases[i]);
    while (figures.ceiling &&
           !(xb_json_is(figures.ceiling, "backend", backend) && cJSON_IsTrue(xb_json_get(figures.ceiling, "ceiling"))))
        figures.ceiling = figures.ceiling->next;
    return figures;
}

/* From a case to its first rank's figures, and from a rank's to the next one's. */
static const cJSON *next_rank(const cJSON *figures) {
    return xb_json_get(figures, "rank") ? figures->next : cJSON_GetArrayItem(xb_json_get(figures, "each"), 0);
}

static int by_score(const void *a, const void *b) {
    const score *first = a, *second = b;
    const int order = (first->overall > second->overall) - (first->overall < second->overall);
    return order ? order : (first->rank > second->rank) - (first->rank < second->rank);
}

/* Lists every rank's rating in `each`, and returns the lower median. */
static score score_ranks(rated_figures figures, size_t ranks, cJSON *each) {
    score *scores = cJSON_malloc(ranks * sizeof *scores); /* whose failure xb_json_check_memory reports */
    if (!scores)
        return (score){0};
    for (size_t rank = 0; rank < ranks; rank++) {
        for (size_t i = 0; i < XB_COUNT(rated_cases); i++)
            figures.cases[i] = next_rank(figures.cases[i]);
        figures.ceiling = next_rank(figures.ceiling);
        scores[rank] = score_figures(figures, rank);
        xb_json_add_number(each, NULL, scores[rank].overall);
    }
    qsort(scores, ranks, sizeof *scores, by_score);
    const score median = scores[(ranks - 1) / 2];
    cJSON_free(scores);
    return median;
}

static cJSON *describe_rating(const cJSON *record, const char *backend, bool rates_ranks) {
    const rated_figures whole = find_figures(record, backend);
    cJSON *rating = cJSON_CreateObject(), *each = rates_ranks ? cJSON_CreateArray() : NULL;
    const score s = rates_ranks ? score_ranks(whole, (size_t)xb_count_ranks(record), each) : score_figures(whole, 0);
    const double triad =
        xb_json_number(s.figures.ceiling, "gbytes_per_second") / xb_json_number(s.figures.ceiling, "fraction_of_triad");
    xb_json_add_text(rating, "backend", backend);
    xb_json_add_text(rating, "device", xb_json_text(s.figures.cases[XB_COUNT(rated_cases) - 1], "device"));
    xb_json_add_number(rating, "ranks", xb_json_number(whole.cases[0], "ranks"));
    xb_json_add_text(rating, "rules", XB_RULES);
    xb_json_add_number(rating, "gbytes_per_second", s.overall);
    xb_json_add_number(rating, "efficiency", s.overall / triad);
    cJSON *families = xb_json_add(rating, "families", cJSON_CreateObject());
    for (int f = 0; f < FAMILIES; f++)
        xb_json_add_number(families, family_names[f], s.families[f]);
    if (rates_ranks) {
        xb_json_add_number(rating, "median_rank", (double)s.rank);
        xb_json_add(rating, "each", each);
    }
    return rating;
}

/* With mode = each, format 1 formed one rating from the median rank of every case. */
cJSON *xb_list_ratings(const cJSON *record) {
    const bool is_format_1 = xb_json_number(record, "format_version") == 1;
    cJSON *ratings = cJSON_CreateArray();
    const cJSON *devices = check_run(record, is_format_1, &(xb_error){""}) == XB_OK ? xb_devices_of(record) : NULL,
                *device;
    cJSON_ArrayForEach (device, devices) {
        xb_json_add(ratings, NULL,
                    describe_rating(record, xb_json_text(device, "backend"), !is_format_1 && xb_is_per_rank(record)));
    }
    return ratings;
}
