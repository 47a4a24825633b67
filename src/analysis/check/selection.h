/* Which cases a section of a limits file covers. */
#ifndef XB_ANALYSIS_CHECK_SELECTION_H
#define XB_ANALYSIS_CHECK_SELECTION_H

#include "analysis/check/limits_file.h"
#include "base/integer.h"
#include "result/view.h"

#define XB_FOR_SELECTORS(key, section)                                                                                 \
    for (size_t key = XB_BACKEND_SELECTOR; (key) < XB_COUNT((section)->settings); (key)++)                             \
        if ((key) >= XB_MAX_KEYS || (section)->keys[key].name)

/* For [rating], the case is the first rated one of a backend. */
typedef struct {
    const xb_run_view *run;
    const xb_case_view *c;
} xb_candidate;

/* What the case has for a key, as a limits file spells it. */
xb_string xb_selector_value(const xb_section *section, size_t key, xb_candidate candidate);

/* How many ranks ran the case: together, or with mode = each or alone side by side. */
uint64_t xb_ranks_that_ran(const xb_case_view *c);

bool xb_has_value(const xb_section *section, size_t key, const xb_value *value, xb_candidate candidate);

/* Whether the case has a value of the key's list, or the section gives none. */
bool xb_passes_selector(const xb_section *section, size_t key, xb_candidate candidate);

/* Whether the case is of the section's benchmark and label; and whether it also passes every selector. */
bool xb_has_title(const xb_section *section, const xb_case_view *c);
bool xb_covers(const xb_section *section, xb_candidate candidate);

bool xb_covers_pair(const xb_section *section, const xb_pair_view *pair);

/* The benchmark and the label, in brackets. */
xb_string xb_show_heading(const xb_section *section);

#endif
