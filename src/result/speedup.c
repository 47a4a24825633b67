#include "result/speedup.h"

#include "harness/benchmark.h"

/* Work in a second serves weak and strong scaling alike. The pairs of more ranks are not more of the same work. */
static double rate_of(const cJSON *entry) {
    const xb_benchmark *benchmark;
    if (xb_find_benchmark(xb_json_text(entry, "benchmark"), &benchmark, &(xb_error){""}) != XB_OK)
        return xb_json_number(entry, "gbytes_per_second");
    if (benchmark->plan_pairs || !xb_json_is(entry, "status", "valid"))
        return NAN;
    return benchmark->merit.observable ? xb_json_number(xb_json_get(entry, "observables"), benchmark->merit.observable)
                                       : xb_json_number(entry, "gbytes_per_second");
}

xb_speedup xb_next_speedup(xb_baseline *baseline, const cJSON *entry, size_t index) {
    const double rate = rate_of(entry), ranks = xb_json_number(entry, "ranks");
    if (rate > 0 && baseline->rate > 0)
        return (xb_speedup){baseline->index, rate / baseline->rate, rate / baseline->rate * baseline->ranks / ranks};
    if (rate > 0)
        *baseline = (xb_baseline){(double)index, ranks, rate};
    return (xb_speedup){NAN, NAN, NAN};
}

void xb_add_speedup(cJSON *entry, xb_speedup speedup) {
    if (isnan(speedup.baseline))
        return;
    xb_json_add_number(entry, "speedup", speedup.speedup);
    xb_json_add_number(entry, "efficiency", speedup.efficiency);
    xb_json_add_number(entry, "baseline", speedup.baseline);
}
