#include "analysis/report/report.h"

#include <stdlib.h>

xb_status xb_rank_results(const xb_collection *results, xb_ranking *ranking, xb_error *error) {
    *ranking = (xb_ranking){.results = results};
    XB_TRY(xb_make_league(results, &ranking->league, error));
    return xb_find_studies(results, &ranking->studies, error);
}

void xb_free_ranking(xb_ranking *ranking) {
    free(ranking->league.entries);
    xb_free_studies(&ranking->studies);
}

xb_string xb_system_of_run(const xb_run_view *run) {
    enum { MAX_SYSTEM_LENGTH = 319 };
    if (run->reference[0] && !run->is_submission)
        return xb_format("reference %.255s", run->reference);
    xb_string system;
    xb_print(system.text, MAX_SYSTEM_LENGTH + 1, run->is_submission ? "%.150s, %s" : "%s",
             run->is_submission ? run->site : run->host, run->system);
    return system;
}
