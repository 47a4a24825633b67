/* What a stored result says of the system behind one of its backends. */
#ifndef XB_RESULT_FACTS_H
#define XB_RESULT_FACTS_H

#include "base/json.h"
#include "base/text.h"

const cJSON *xb_devices_of(const cJSON *record);

/* The member of a list, such as the devices or the ratings, that is of this backend; or NULL. */
const cJSON *xb_find_backend(const cJSON *list, const char *backend);

/* From the site description of a submission, or "". */
const char *xb_site_text(const cJSON *record, const char *key);

/* What a submission declares under `changes`, or "" if that is "none". */
const char *xb_declared_changes(const cJSON *record);

/* The ranks of the job, and whether several of them each ran the deck alone. */
int xb_count_ranks(const cJSON *record);
bool xb_is_per_rank(const cJSON *record);

/* "1 rank", "2 ranks" or "each of 4 ranks". */
xb_quantity xb_show_ranks(const cJSON *record);

/* One flat object of strings, in a fixed order, with keys such as "device.driver". What is unknown is absent. */
cJSON *xb_list_facts(const cJSON *record, const char *backend);

#endif
