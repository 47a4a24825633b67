/* The rules of the rating, as data. docs/rating.md gives their reasons. */
#ifndef XB_RESULT_RULES_H
#define XB_RESULT_RULES_H

#include "harness/check_list.h"

#include <stdbool.h>
#include <stddef.h>

enum { XB_MAX_FAMILIES = 8, XB_MAX_RATED_CASES = 32 };

/* In place of a family: the case belongs to the small-problem figure, which is no part of the rating. */
enum { XB_SMALL_FAMILY = XB_MAX_FAMILIES };

typedef struct {
    const char *name, *title; /* the name is for results and text tables, the title for the HTML report */
} xb_family;

typedef struct {
    size_t family;
    const char *benchmark, *title;
    const char *parameters; /* as "key=value key=value"; keys that are not named, such as the process grid, are free */
    double bytes;           /* credited for one run on one rank, whatever a kernel really moves */
    double bytes_per_flop;  /* if not 0, the case scores its figure of merit times this instead */
    double min_seconds;     /* the least value of its key `time`, or 0 */
    double min_duration;    /* the least `duration` in seconds, or 0 */
    int iterations;         /* the number that a solver must run, or 0 */
    const xb_required_check *checks; /* ends with a null name; NULL if the rules leave them to the benchmark */
} xb_rated_case;

typedef struct {
    size_t key; /* a key of [run], and its least value */
    const char *min;
} xb_timing_rule;

typedef struct {
    const char *id;
    const xb_family *families; /* those of the rating */
    const xb_rated_case *cases;
    const xb_timing_rule *timing;
    size_t family_count, case_count, timing_count;
    bool has_small, has_divisions;
} xb_rules;

extern const xb_rules xb_rules_1, xb_rules_2;

/* From the newest back. Ends with NULL. */
extern const xb_rules *const xb_known_rules[];

#endif
