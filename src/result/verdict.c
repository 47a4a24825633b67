#include "result/verdict.h"

#include "base/text.h"
#include "result/case_tables.h"
#include "result/facts.h"
#include "result/rank_tables.h"
#include "result/rating.h"

#include <limits.h>
#include <stdlib.h>

static int count_status(const cJSON *record, const char *status) {
    int count = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        count += xb_json_is(entry, "status", status);
    }
    return count;
}

const char *xb_outcome_of_run(const cJSON *record) {
    return count_status(record, "invalid")                             ? "INVALID"
           : !cJSON_IsTrue(xb_json_get(record, "complete"))            ? "INCOMPLETE"
           : cJSON_GetArraySize(xb_json_get(record, "slow_ranks")) > 0 ? "SLOW"
                                                                       : "VALID";
}

xb_rating_terms xb_terms_of(const cJSON *record, const cJSON *rating) {
    const bool mixes_ranks = xb_is_per_rank(record) && !xb_json_get(rating, "each"); /* as format 1 did */
    xb_rating_terms terms;
    xb_print(terms.text, sizeof terms.text, "rules %.16s, %s%s", xb_json_text(rating, "rules"),
             xb_show_ranks(record).text, mixes_ranks ? ", from the median rank of each case" : "");
    return terms;
}

static void tell_rating(const cJSON *record, FILE *stream) {
    const cJSON *ratings = xb_json_get(record, "ratings"), *rating;
    cJSON_ArrayForEach (rating, ratings) {
        fprintf(stream, "%s %s GB/s on %s", rating == ratings->child ? "; rated" : ",",
                xb_show_rate(xb_json_number(rating, "gbytes_per_second")).text, xb_json_text(rating, "backend"));
        if (!rating->next)
            fprintf(stream, " (%s)", xb_terms_of(record, rating).text);
    }
    xb_error reason;
    if (xb_is_nearly_rated(record) && xb_check_ratable(record, &reason) != XB_OK)
        fprintf(stream, "; not rated: %s", reason.message);
}

static void print_masked(const char *before, const char *text, FILE *stream) {
    char masked[PATH_MAX];
    xb_print(masked, sizeof masked, "%s", text);
    xb_make_printable(masked, false);
    if (masked[0])
        fprintf(stream, "%s%s", before, masked);
}

static void print_reasons(const cJSON *record, bool tells_rating, FILE *stream) {
    const int invalid = count_status(record, "invalid"), failed = count_status(record, "failed"),
              skipped = count_status(record, "skipped");
    const double planned = xb_json_number(record, "planned_cases");
    fprintf(stream, "%d of %.0f case%s valid", count_status(record, "valid"), planned, xb_plural(planned));
    if (invalid)
        fprintf(stream, "; %d failed %s checks", invalid, invalid == 1 ? "its" : "their");
    if (invalid && !xb_json_is(record, "inject", "none"))
        fprintf(stream, " (--inject %s)", xb_json_text(record, "inject"));
    if (failed)
        fprintf(stream, "; %d could not run", failed);
    if (skipped)
        fprintf(stream, "; %d skipped", skipped);
    xb_name_faulty_ranks(record, stream);
    xb_name_slow_ranks(record, stream);
    xb_print_sharing(record, "; ", "", stream);
    print_masked("; ", xb_json_text(record, "stopped"), stream);
    if (tells_rating)
        tell_rating(record, stream);
    print_masked("; declared changes: ", xb_declared_changes(record), stream);
}

xb_status xb_describe_run(const cJSON *record, char **text, xb_error *error) {
    size_t length;
    *text = NULL;
    FILE *stream = open_memstream(text, &length);
    if (!stream)
        return XB_OUT_OF_MEMORY(error);
    print_reasons(record, true, stream);
    const bool is_cut = ferror(stream);
    if (fclose(stream) == 0 && !is_cut && *text) {
        xb_make_printable(*text, false);
        return XB_OK;
    }
    free(*text);
    *text = NULL;
    return XB_OUT_OF_MEMORY(error);
}

void xb_print_verdict(const cJSON *record, const char *path, bool tells_rating, FILE *stream) {
    fprintf(stream, "%s: ", xb_outcome_of_run(record));
    print_reasons(record, tells_rating, stream);
    print_masked("; result in ", path, stream);
    fputc('\n', stream);
}
