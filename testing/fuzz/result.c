/* The digest is put right, as a forger would, so that changed results reach the views. */
#include "fuzz.h"

#include "analysis/check/check.h"
#include "analysis/check/judge.h"
#include "analysis/compare/comparison.h"
#include "analysis/report/report.h"
#include "analysis/submit/redaction.h"
#include "analysis/verify/verify.h"
#include "result/digest.h"
#include "result/reader.h"

static void require_pass(void *context, const xb_check_row *row) {
    require(row->status == XB_OK, "a result must pass its own template", context);
}

static void check_own_template(const xb_run_view *run) {
    xb_error error = {""};
    xb_deck limits = {0};
    char *text = NULL;
    if (xb_make_limits_template(run, &text, &error) == XB_OK)
        require(xb_parse_limits(&limits, "template", text, &error) == XB_OK &&
                    xb_judge_result(&limits, run, "", (xb_row_sink){require_pass, &error}, &error) == XB_OK,
                "a template must be read", &error);
    xb_deck_free(&limits);
    free(text);
}

static void show(xb_stored_result *result) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    xb_error error = {""};
    const xb_collection results = {result, .count = 1}, same = results;
    xb_ranking ranking;
    require(xb_rank_results(&results, &ranking, &error) == XB_OK &&
                xb_write_text_report(&ranking, nowhere, &error) == XB_OK &&
                xb_write_csv_report(&ranking, nowhere, &error) == XB_OK &&
                xb_write_html_report(&ranking, nowhere, &error) == XB_OK,
            "a verified result must be shown", &error);
    xb_free_ranking(&ranking);
    cJSON *comparison;
    const xb_question question = {
        .a.results = &results, .b.results = result->run.device_count > 1 ? &results : &same, .margin = 0.03};
    if (accepts(xb_compare(&question, &comparison, &error), &error)) {
        xb_print_comparison(comparison, nowhere, &error);
        xb_print_comparison_as_csv(comparison, nowhere);
    }
    cJSON_Delete(comparison);
    check_own_template(&result->run);
    xb_redact(result->record, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    xb_error error = {""};
    cJSON *record;
    xb_digest digest;
    if (accepts(xb_parse_result((const char *)bytes, length, &record, &error), &error) &&
        xb_json_digest(record, &digest, &error) == XB_OK) {
        xb_json_replace(record, "sha256", cJSON_CreateString(digest.hex));
        xb_stored_result result = {"r.json", .record = record};
        if (accepts(xb_verify_result(record, &result.run, &result.trusted_cases, &error), &error))
            show(&result);
        xb_free_run_view(&result.run);
    }
    cJSON_Delete(record);
    return 0;
}
