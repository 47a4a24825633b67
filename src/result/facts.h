/* What a result says of the system behind one of its backends, as a list to show or to compare. */
#ifndef XB_RESULT_FACTS_H
#define XB_RESULT_FACTS_H

#include "result/view.h"

/* One flat object of strings, in a fixed order, with keys such as "device.driver". What is unknown is absent. */
cJSON *xb_list_facts(const xb_run_view *run, const char *backend);

#endif
