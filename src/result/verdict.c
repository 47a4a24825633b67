/* The last line of a run. */
#include "result/table.h"

#include "base/text.h"
#include "result/rank_tables.h"
#include "result/rating.h"

static int count_status(const cJSON *record, const char *status) {
    int count = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        count += xb_json_is(entry, "status", status);
    }
    return count;
}

static void tell_rating(const cJSON *record, FILE *stream) {
    const cJSON *ratings = xb_json_get(record, "ratings"), *rating;
    cJSON_ArrayForEach (rating, ratings) {
        fprintf(stream, "%s %s GB/s on %s", rating == ratings->child ? "; rated" : ",",
                xb_show_rate(xb_json_number(rating, "gbytes_per_second")).text, xb_json_text(rating, "backend"));
    }
    xb_error reason;
    if (xb_check_ratable(record, &reason) != XB_OK)
        fprintf(stream, "; not rated: %s", reason.message);
}

void xb_print_verdict(const cJSON *record, const char *path, bool tells_rating, FILE *stream) {
    const int invalid = count_status(record, "invalid"), failed = count_status(record, "failed"),
              skipped = count_status(record, "skipped");
    const char *outcome = invalid                                                     ? "INVALID"
                          : !cJSON_IsTrue(xb_json_get(record, "complete"))            ? "INCOMPLETE"
                          : cJSON_GetArraySize(xb_json_get(record, "slow_ranks")) > 0 ? "SLOW"
                                                                                      : "VALID";
    fprintf(stream, "%s: %d of %.0f cases valid", outcome, count_status(record, "valid"),
            xb_json_number(record, "planned_cases"));
    if (invalid)
        fprintf(stream, "; %d failed their checks", invalid);
    if (invalid && !xb_json_is(record, "inject", "none"))
        fprintf(stream, " (--inject %s)", xb_json_text(record, "inject"));
    if (failed)
        fprintf(stream, "; %d could not run", failed);
    if (skipped)
        fprintf(stream, "; %d skipped", skipped);
    xb_name_faulty_ranks(record, stream);
    xb_name_slow_ranks(record, stream);
    xb_print_sharing(record, "; ", "", stream);
    if (xb_json_text(record, "stopped")[0])
        fprintf(stream, "; %s", xb_json_text(record, "stopped"));
    if (tells_rating)
        tell_rating(record, stream);
    fprintf(stream, "; result in %s\n", path);
}
