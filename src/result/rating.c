#include "result/rating.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/settings.h"
#include "result/facts.h"

#include <math.h>
#include <string.h>

typedef enum { QCD, HPCG, ICON, FAMILIES } family;
static const char *const family_names[FAMILIES] = {"qcd", "hpcg", "icon"};

enum { HPCG_BYTES_PER_FLOP = 4, HPCG_SECONDS = 30 };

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
    const char *least;
} timing_settings[] = {{XB_RUN_ROUNDS, "6"}, {XB_RUN_SAMPLES, "5"}, {XB_RUN_WARMUP, "3"}, {XB_RUN_SAMPLE_TIME, "10ms"}};

/* Of a count or a duration; NaN if the text is neither. */
static double amount_of(const xb_key *key, const char *text) {
    xb_value value = {0};
    if (key->parse(key, text, &value, &(xb_error){""}) != XB_OK)
        return NAN;
    return key->parse == xb_parse_duration ? value.seconds : (double)value.number;
}

static bool is_instance(const cJSON *entry, const rated_case *rated) {
    static const xb_key time_key = {.fallback = "", .parse = xb_parse_duration, .most = UINT64_C(1) << 50};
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

static xb_status check_cases(const cJSON *record, const char *backend, xb_error *reason) {
    const rated_case *missing = NULL;
    size_t found = 0;
    for (const rated_case *rated = rated_cases; rated < rated_cases + XB_COUNT(rated_cases); rated++) {
        const cJSON *entry = find_instance(record, backend, rated);
        if (entry && !xb_json_is(entry, "status", "valid"))
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s on %s", rated->benchmark, xb_json_text(entry, "status"),
                           backend);
        missing = entry || missing ? missing : rated;
        found += entry != NULL;
    }
    if (2 * found < XB_COUNT(rated_cases))
        return XB_FAIL(reason, XB_BAD_INPUT, "that needs the cases of the deck `rated`");
    return missing ? XB_FAIL(reason, XB_BAD_INPUT, "%s %s is missing, or has other keys than the deck `rated` gives it",
                             missing->benchmark, missing->title)
                   : XB_OK;
}

xb_status xb_check_ratable(const cJSON *record, xb_error *reason) {
    if (!cJSON_IsTrue(xb_json_get(record, "complete")) || cJSON_GetArraySize(xb_devices_of(record)) == 0)
        return XB_FAIL(reason, XB_BAD_INPUT, "the run is incomplete");
    const cJSON *item;
    cJSON_ArrayForEach (item, xb_json_get(record, "cases")) {
        if (xb_json_is(item, "status", "invalid"))
            return XB_FAIL(reason, XB_BAD_INPUT, "a case is invalid");
    }
    cJSON_ArrayForEach (item, xb_devices_of(record)) {
        XB_TRY(check_cases(record, xb_json_text(item, "backend"), reason));
    }
    if (!xb_json_is(record, "inject", "none"))
        return XB_FAIL(reason, XB_BAD_INPUT, "--inject damages the output");
    for (size_t i = 0; i < XB_COUNT(timing_settings); i++) {
        const xb_key *key = &xb_run_keys[timing_settings[i].key];
        const char *set = xb_json_text(xb_json_get(record, "settings"), key->name);
        if (!(amount_of(key, set) >= amount_of(key, timing_settings[i].least)))
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s, and the rules need %s", key->name, set[0] ? set : "unknown",
                           timing_settings[i].least);
    }
    return XB_OK;
}

/* In GB/s. */
static double score_of(const cJSON *entry, const rated_case *rated) {
    if (rated->family == HPCG)
        return HPCG_BYTES_PER_FLOP * xb_json_number(xb_json_get(entry, "observables"), "rating_gflops");
    return rated->bytes * xb_json_number(entry, "ranks") / xb_json_number(xb_json_get(entry, "seconds"), "median") /
           1e9;
}

static double triad_of(const cJSON *record, const char *backend) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        if (xb_json_is(entry, "backend", backend) && cJSON_IsTrue(xb_json_get(entry, "ceiling")))
            return xb_json_number(entry, "gbytes_per_second") / xb_json_number(entry, "fraction_of_triad");
    }
    return NAN;
}

static cJSON *describe_rating(const cJSON *record, const char *backend) {
    double logs[FAMILIES] = {0}, counts[FAMILIES] = {0}, overall = 0;
    const cJSON *entry = NULL;
    for (const rated_case *rated = rated_cases; rated < rated_cases + XB_COUNT(rated_cases); rated++) {
        entry = find_instance(record, backend, rated);
        logs[rated->family] += log(score_of(entry, rated));
        counts[rated->family]++;
    }
    cJSON *rating = cJSON_CreateObject(), *families = cJSON_CreateObject();
    for (int f = 0; f < FAMILIES; f++) {
        xb_json_add_number(families, family_names[f], exp(logs[f] / counts[f]));
        overall += logs[f] / counts[f] / FAMILIES;
    }
    xb_json_add_text(rating, "backend", backend);
    xb_json_add_text(rating, "device", xb_json_text(entry, "device"));
    xb_json_add_number(rating, "ranks", xb_json_number(entry, "ranks"));
    xb_json_add_text(rating, "rules", XB_RULES);
    xb_json_add_number(rating, "gbytes_per_second", exp(overall));
    xb_json_add_number(rating, "efficiency", exp(overall) / triad_of(record, backend));
    xb_json_add(rating, "families", families);
    return rating;
}

cJSON *xb_list_ratings(const cJSON *record) {
    cJSON *ratings = cJSON_CreateArray();
    const cJSON *devices = xb_check_ratable(record, &(xb_error){""}) == XB_OK ? xb_devices_of(record) : NULL, *device;
    cJSON_ArrayForEach (device, devices) {
        xb_json_add(ratings, NULL, describe_rating(record, xb_json_text(device, "backend")));
    }
    return ratings;
}
