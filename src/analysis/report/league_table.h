/* The league table: the rated runs of a report, with repeats joined, in groups of like with like. */
#ifndef XB_ANALYSIS_REPORT_LEAGUE_TABLE_H
#define XB_ANALYSIS_REPORT_LEAGUE_TABLE_H

#include "analysis/collection.h"
#include "base/table.h"

typedef enum { XB_ONE_DEVICE, XB_ONE_NODE, XB_A_SYSTEM } xb_scope;
const char *xb_name_scope(xb_scope scope);

/* Whether two runs, each on one of its backends, are launches of one machine on the same terms. */
bool xb_are_repeats(const xb_run_view *first, const xb_device_view *a, const xb_run_view *second,
                    const xb_device_view *b);

/* One backend of one machine, over all its repeats. */
typedef struct {
    const xb_stored_result *latest;
    const xb_device_view *device; /* in the latest result */
    size_t launches, launches_with_energy;
    xb_rating rating;        /* geometric means over the launches, as are the next two */
    double per_device;       /* NaN if ranks share GPUs */
    double gbytes_per_joule; /* over the launches that measured it in every case, or else NaN */
    double low, high;        /* the interval of the rating */
    xb_scope scope;
    xb_string group; /* as in "rules 2, closed division, one device" */
    size_t place;    /* from 1 in its group; entries that tie have the same */
    bool is_tied;
} xb_league_entry;

/* The groups go from the newest rules back, closed before open, and by scope. Each has its best rating first. */
typedef struct {
    xb_league_entry *entries;
    size_t count, room;
} xb_league;

/* The league starts zeroed. The caller frees its entries even if this fails. */
xb_status xb_make_league(const xb_collection *results, xb_league *league, xb_error *error);

/* The entries that are ranked together. */
typedef struct {
    const xb_league_entry *first;
    size_t count;
} xb_league_group;

/* The group that starts at this index. The next starts after its entries. */
xb_league_group xb_league_group_at(const xb_league *league, size_t index);

/* A row of headings, and one for each entry. The table's title is its entries' `group`. */
xb_table xb_tabulate_league(xb_league_group group);

/* The sentence that explains the tables. */
extern const char xb_league_legend[];

#endif
