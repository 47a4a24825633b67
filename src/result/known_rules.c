/* The registry of rules. */
#include "result/rules.h"

const xb_rules *const xb_known_rules[] = {&xb_rules_2, &xb_rules_1, NULL};
