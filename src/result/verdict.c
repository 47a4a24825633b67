/* The one line that sums up a run. */
#include "result/tables.h"

#include "base/integer.h"
#include "result/pairs.h"
#include "result/rating.h"
#include "result/slow_ranks.h"
#include "result/soak_tables.h"

#include <limits.h>
#include <stdlib.h>

const char *xb_outcome_of_run(const xb_run_view *run) {
    return run->status_counts[XB_CASE_INVALID] ? "INVALID"
           : !run->is_complete                 ? "INCOMPLETE"
           : xb_has_slow_parts(run)            ? "SLOW"
                                               : "VALID";
}

void xb_print_sharing(const xb_run_view *run, const char *before, const char *after, FILE *stream) {
    static const char *const faults[2][2] = {{"shares a GPU", "share a GPU"},
                                             {"has threads that share cores", "have threads that share cores"}};
    for (int cores = 0; cores < 2; cores++) {
        const xb_rank_set *set = cores ? &run->sharing_cores : &run->sharing_gpus;
        if (set->count == 0)
            continue;
        fprintf(stream, "%srank%s", before, xb_plural(set->count));
        for (int i = 0; i < set->count && i < XB_MAX_NAMED_RANKS; i++)
            fprintf(stream, "%s %.0f", i ? "," : "", set->first[i]);
        if (set->count > XB_MAX_NAMED_RANKS)
            fprintf(stream, " and %d more", set->count - XB_MAX_NAMED_RANKS);
        fprintf(stream, " %s%s", faults[cores][set->count > 1], after);
    }
}

static void name_rank(const xb_figures *rank, FILE *stream) {
    const char *address = xb_address_of(rank);
    fprintf(stream, "; rank %.0f on %s (%s%s%s)", rank->rank, rank->host, rank->device, address[0] ? ", " : "",
            address);
}

/* The first few ranks on which a case is not valid, though it is on others. */
static void name_faulty_ranks(const xb_run_view *run, FILE *stream) {
    xb_rank_set named = {0};
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        bool works_elsewhere = false;
        for (size_t i = 0; i < c->each_count; i++)
            works_elsewhere |= c->each[i].status == XB_CASE_VALID;
        for (const xb_figures *rank = c->each; works_elsewhere && rank < c->each + c->each_count; rank++) {
            bool must_be_named = rank->status != XB_CASE_VALID;
            for (int i = 0; i < named.count; i++)
                must_be_named &= named.first[i] != rank->rank;
            if (!must_be_named)
                continue;
            if (named.count == XB_MAX_NAMED_RANKS) {
                fputs("; the result names more", stream);
                return;
            }
            named.first[named.count++] = rank->rank;
            name_rank(rank, stream);
            fprintf(stream, " has %s %s", c->benchmark, xb_status_names[rank->status]);
        }
    }
}

static void name_slowest_ranks(const xb_run_view *run, FILE *stream) {
    const xb_figures *slowest[XB_MAX_NAMED_RANKS + 1]; /* in rising order; the last place is for one that drops out */
    const size_t count = run->slow_rank_count, named = xb_min(count, XB_MAX_NAMED_RANKS);
    for (size_t i = 0; i < count; i++) {
        const xb_figures *slow = &run->slow_ranks[i].figures;
        size_t place = xb_min(i, XB_MAX_NAMED_RANKS);
        for (; place > 0 && slow->fraction_of_median < slowest[place - 1]->fraction_of_median; place--)
            slowest[place] = slowest[place - 1];
        slowest[place] = slow;
    }
    for (size_t i = 0; i < named; i++) {
        name_rank(slowest[i], stream);
        fprintf(stream, " is at %.0f%% of the median", 100 * slowest[i]->fraction_of_median);
    }
    if (count > named)
        fprintf(stream, "; %zu more %s slow", count - named, count == named + 1 ? "is" : "are");
}

static void name_slowest_pairs(const xb_run_view *run, FILE *stream) {
    xb_slow_pair slowest[XB_MAX_NAMED_RANKS / 2];
    const size_t count = run->slow_pair_count, named = xb_find_slowest_pairs(run, slowest, XB_COUNT(slowest));
    for (const xb_slow_pair *slow = slowest; slow < slowest + named; slow++)
        fprintf(stream, "; the pair of %s, by %s, is at %.0f%% of its like", xb_name_pair(slow->pair).text,
                slow->pair->transport, 100 * slow->pair->fraction_of_like);
    if (count > named)
        fprintf(stream, "; %zu more %s slow", count - named, count == named + 1 ? "pair is" : "pairs are");
}

static void name_possibly_slow_rank(const xb_run_view *run, FILE *stream) {
    const xb_figures *slowest = NULL;
    const char *its_benchmark = "";
    int cases = 0;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        const xb_figures *doubtful = xb_find_possibly_slow_rank(c->each, c->each_count, run->slow_margin);
        cases += doubtful != NULL;
        if (doubtful && (!slowest || doubtful->fraction_of_median < slowest->fraction_of_median))
            slowest = doubtful, its_benchmark = c->benchmark;
    }
    if (!slowest)
        return;
    fprintf(stream, "; %d case%s too much to judge every rank", cases, cases == 1 ? " scatters" : "s scatter");
    name_rank(slowest, stream);
    fprintf(stream, " may be slow, at %.0f%% of the median in %s", 100 * slowest->fraction_of_median, its_benchmark);
}

static void tell_rating(const xb_run_view *run, FILE *stream) {
    for (size_t d = 0; run->is_rated && d < run->device_count; d++)
        fprintf(stream, "%s %s GB/s on %s", d == 0 ? "; rated" : ",",
                xb_show_rate(run->devices[d].rating.gbytes_per_second).text, run->devices[d].backend);
    if (run->is_rated)
        fprintf(stream, " (%s)", xb_terms_of(run, &run->devices->rating).text);
    xb_error reason;
    if (xb_is_nearly_rated(run) && xb_check_ratable(run, &reason) != XB_OK)
        fprintf(stream, "; not rated: %s", reason.message);
}

static void print_masked(const char *before, const char *text, FILE *stream) {
    char masked[PATH_MAX];
    xb_print(masked, sizeof masked, "%s", text);
    xb_make_printable(masked, false);
    if (masked[0])
        fprintf(stream, "%s%s", before, masked);
}

static void print_reasons(const xb_run_view *run, bool tells_rating, FILE *stream) {
    const int invalid = run->status_counts[XB_CASE_INVALID], failed = run->status_counts[XB_CASE_FAILED],
              skipped = run->status_counts[XB_CASE_SKIPPED];
    const double planned = run->planned_cases;
    fprintf(stream, "%d of %.0f case%s valid", run->status_counts[XB_CASE_VALID], planned, xb_plural(planned));
    if (invalid)
        fprintf(stream, "; %d failed %s checks", invalid, invalid == 1 ? "its" : "their");
    if (invalid && strcmp(run->inject, "none") != 0)
        fprintf(stream, " (--inject %s)", run->inject);
    if (failed)
        fprintf(stream, "; %d could not run", failed);
    if (skipped)
        fprintf(stream, "; %d skipped", skipped);
    name_faulty_ranks(run, stream);
    name_slowest_ranks(run, stream);
    name_slowest_pairs(run, stream);
    xb_tell_of_soaks(run, stream);
    name_possibly_slow_rank(run, stream);
    xb_print_sharing(run, "; ", "", stream);
    print_masked("; ", run->stopped, stream);
    if (tells_rating)
        tell_rating(run, stream);
    print_masked("; declared changes: ", run->changes, stream);
}

xb_status xb_describe_run(const xb_run_view *run, char **text, xb_error *error) {
    size_t length;
    *text = NULL;
    FILE *stream = open_memstream(text, &length);
    if (!stream)
        return XB_OUT_OF_MEMORY(error);
    print_reasons(run, true, stream);
    const bool is_cut = ferror(stream);
    if (fclose(stream) == 0 && !is_cut && *text) {
        xb_make_printable(*text, false);
        return XB_OK;
    }
    free(*text);
    *text = NULL;
    return XB_OUT_OF_MEMORY(error);
}

void xb_print_verdict(const xb_run_view *run, const char *path, bool tells_rating, FILE *stream) {
    fprintf(stream, "%s: ", xb_outcome_of_run(run));
    print_reasons(run, tells_rating, stream);
    print_masked("; result in ", path, stream);
    fputc('\n', stream);
}
