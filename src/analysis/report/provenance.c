/* What each file says of the system and the program behind it. */
#include "analysis/report/page.h"

#include "result/facts.h"

static void write_launch(const xb_page *page, size_t machine, const xb_stored_result *launch) {
    const xb_run_view *run = &launch->run;
    const cJSON *fact;
    cJSON *facts = xb_list_facts(run, xb_backend_of(&page->all.machines[machine]));
    xb_html(page->stream, "<details%s><summary>",
            page->all.count == 1 && page->ranking->results->count == 1 ? " open" : "");
    xb_write_machine(page, machine);
    xb_html(page->stream, " <small>%s, %s%s</small></summary><table>\n<tr><td>sha256<td class='t'>%s\n", launch->path,
            run->started, run->is_complete ? "" : ", incomplete", run->sha256);
    cJSON_ArrayForEach (fact, facts) {
        xb_html(page->stream, "<tr><td class='t'>%s<td class='t'>%s\n", fact->string, fact->valuestring);
    }
    xb_html(page->stream, "</table></details>\n");
    cJSON_Delete(facts);
}

xb_status xb_write_provenance(const xb_page *page, xb_error *error) {
    for (size_t machine = 0; machine < page->all.count; machine++)
        XB_FOR_LAUNCHES (launch, &page->all.machines[machine]) {
            write_launch(page, machine, launch);
        }
    return xb_json_check_memory(error);
}
