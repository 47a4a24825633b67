/* Statistics from samples, and rates from statistics. */
#include "analysis/verify/parts.h"

#include "base/integer.h"
#include "harness/statistics.h"

#include <stdlib.h>

xb_status xb_verify_flag(const xb_field *figures, const char *flag, bool is_due, const char *basis, xb_error *error) {
    const xb_field flags = xb_member_of(figures, "flags");
    if (xb_json_lists(flags.value, flag) == is_due)
        return XB_OK;
    return XB_DISAGREE(&flags, error, "by %s it should %s \"%s\"", basis, is_due ? "hold" : "not hold", flag);
}

static xb_status check_summary(const xb_field *seconds, const xb_statistics *s, xb_error *error) {
    static const char basis[] = "the samples give";
    static const char *const names[] = {"median", "mean", "min", "max", "q1", "q3"};
    const double values[] = {s->median, s->mean, s->min, s->max, s->q1, s->q3};
    for (size_t i = 0; i < XB_COUNT(names); i++)
        XB_TRY(xb_expect(seconds, names[i], values[i], basis, error));
    /* The variance of samples that are all but equal is a matter of rounding. */
    if (!(fabs(sqrt(xb_json_number(seconds->value, "variance")) - sqrt(s->variance)) <= 1e-13 * s->mean))
        XB_TRY(xb_expect(seconds, "variance", s->variance, basis, error));
    if (isnan(s->low))
        return xb_expect(seconds, "ci95", NAN, basis, error);
    const xb_field interval = xb_member_of(seconds, "ci95");
    cJSON *expected = cJSON_CreateDoubleArray((const double[]){s->low, s->high}, 2);
    const xb_status status = xb_expect_tree(&interval, expected, basis, error);
    cJSON_Delete(expected);
    return status;
}

/* A long run has one sample a round, HPCG's rule decides its own rounds, and a soak adds more and merges them. */
static xb_status check_sample_counts(const xb_field *samples, const cJSON *entry, const cJSON *settings,
                                     xb_error *error) {
    const int rounds = cJSON_GetArraySize(samples->value);
    if (rounds == 0)
        return XB_DISAGREE(samples, error, "a valid case has samples");
    const int per_round = cJSON_GetArraySize(samples->value->child);
    XB_FOR_ELEMENTS (round, samples) {
        if (cJSON_GetArraySize(round.value) != per_round)
            return XB_DISAGREE(&round, error, "the first round is a list of %d", per_round);
    }
    const bool has_own_rule = xb_json_get(xb_json_get(entry, "observables"), "timed_seconds");
    const bool is_soak = xb_json_number(entry, "duration") > 0;
    const bool is_long =
        per_round == 1 && (is_soak || xb_json_number(xb_json_get(entry, "seconds"), "runs_per_sample") == 1);
    const long asked = strtol(xb_json_text(settings, "rounds"), NULL, 10);
    if (settings && !has_own_rule &&
        ((is_soak ? rounds < asked : rounds != asked) ||
         (!is_long && per_round != strtol(xb_json_text(settings, "samples"), NULL, 10))))
        return XB_DISAGREE(samples, error, "with %d in each, and the settings say rounds = %.9s and samples = %.9s",
                           per_round, xb_json_text(settings, "rounds"), xb_json_text(settings, "samples"));
    return XB_OK;
}

xb_status xb_verify_statistics(const xb_field *entry, const cJSON *settings, xb_run_seconds *times, xb_error *error) {
    const xb_field seconds = xb_member_of(entry, "seconds"), samples = xb_member_of(&seconds, "samples");
    XB_TRY(check_sample_counts(&samples, entry->value, settings, error));
    size_t count, rounds = (size_t)cJSON_GetArraySize(samples.value);
    double *values = xb_json_flatten(samples.value, &count);
    xb_statistics s;
    const xb_status status = values ? xb_summarise(values, rounds, count / rounds, &s, error) : XB_OUT_OF_MEMORY(error);
    free(values);
    XB_TRY(status);
    const double runs = xb_json_number(seconds.value, "runs_per_sample");
    *times = (xb_run_seconds){count * xb_to_count(runs), s.sum * runs, s.median};
    XB_TRY(check_summary(&seconds, &s, error));
    XB_TRY(xb_verify_flag(entry, "unstable", xb_is_unstable(&s), "the quartiles", error));
    const xb_field traffic = xb_member_of(entry, "communication");
    const double rest =
        xb_json_number(traffic.value, "exposed_seconds") + xb_json_number(traffic.value, "reduction_seconds");
    return fabs(xb_json_number(traffic.value, "compute_seconds") + rest - s.mean) <= 1e-9 * s.mean
               ? XB_OK
               : xb_expect(&traffic, "compute_seconds", s.mean - rest, "the mean leaves", error);
}

static xb_status check_energy(const xb_field *figures, double bytes, xb_error *error) {
    static const char basis[] = "the window gives";
    const xb_field energy = xb_member_of(figures, "energy");
    const double joules = xb_json_number(energy.value, "joules"), runs = xb_json_number(energy.value, "runs");
    XB_TRY(xb_expect(&energy, "watts", joules / xb_json_number(energy.value, "seconds"), basis, error));
    XB_TRY(xb_expect(&energy, "joules_per_run", joules / runs, basis, error));
    return xb_expect(&energy, "gbytes_per_joule", bytes * runs / joules / 1e9, basis, error);
}

xb_status xb_verify_rates(const xb_field *field, const xb_figures *figures, const xb_figures *ceiling,
                          xb_error *error) {
    const bool is_valid = figures->status == XB_CASE_VALID;
    const char *basis = is_valid ? "the work and the median give" : "a case that is not valid has";
    if (!is_valid)
        XB_TRY(xb_expect(field, "seconds", NAN, basis, error));
    const double median = figures->seconds.median, gbytes = figures->gbytes_per_second;
    if (!isnan(figures->flops) || !is_valid) {
        XB_TRY(xb_expect(field, "gflops", figures->flops / median / 1e9, basis, error));
        XB_TRY(is_valid && figures->bytes_per_flop > 0
                   ? xb_expect(field, "gbytes_per_second", figures->bytes_per_flop * figures->merit,
                               "the figure of merit gives", error)
                   : xb_expect(field, "gbytes_per_second", figures->bytes / median / 1e9, basis, error));
    }
    if (isnan(figures->rank))
        XB_TRY(xb_expect(field, "conventional_gbytes_per_second", figures->conventional_bytes / median / 1e9, basis,
                         error));
    const bool has_share = gbytes > 0 && ceiling && !(ceiling->flags & XB_CACHE_RESIDENT);
    XB_TRY(xb_expect(field, "fraction_of_triad", has_share ? gbytes / ceiling->gbytes_per_second : NAN,
                     "the ceiling gives", error));
    XB_TRY(xb_verify_flag(field, "throttled", cJSON_GetArraySize(xb_json_get(field->value, "throttle_reasons")) > 0,
                          "throttle_reasons", error));
    return check_energy(field, is_valid ? figures->bytes : NAN, error);
}
