/* Takes the place of src/result/known_rules.c. With MOCK_RULES, rules 2 have tiny sizes and times, so that a run of the
   deck `rated` can be rated within a second. Their other keys, checks and credited bytes stay. */
#include "result/rules.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static xb_rules newest;
const xb_rules *const xb_known_rules[] = {&newest, &xb_rules_1, NULL};

/* The size is the first of a case's parameters. */
static const char *tiny_size(const xb_rated_case *rated) {
    const bool is_small = rated->family == XB_SMALL_FAMILY;
    return rated->parameters[0] == 'l'   ? (is_small ? "lattice=4x4x4x4" : "lattice=4x4x4x6")
           : rated->parameters[0] == 's' ? (is_small ? "size=8x8x8" : "size=8x8x16")
                                         : (is_small ? "grid=torus:4x4" : "grid=torus:8x8");
}

__attribute__((constructor)) static void choose_rules(void) {
    static xb_rated_case cases[XB_MAX_RATED_CASES];
    static xb_string parameters[XB_MAX_RATED_CASES];
    newest = xb_rules_2;
    if (!getenv("MOCK_RULES"))
        return;
    for (size_t i = 0; i < newest.case_count; i++) {
        cases[i] = newest.cases[i];
        parameters[i] = xb_format("%s%s", tiny_size(&cases[i]), strchrnul(cases[i].parameters, ' '));
        cases[i].parameters = parameters[i].text;
        cases[i].min_seconds /= 1000;
        cases[i].min_duration /= 1000;
    }
    newest.cases = cases;
    newest.timing_count = 0;
}
