/* Scaling studies: those that a run holds, and those that separate launches make together. */
#ifndef XB_ANALYSIS_REPORT_STUDIES_H
#define XB_ANALYSIS_REPORT_STUDIES_H

#include "analysis/collection.h"
#include "result/matching.h"
#include "result/scaling.h"

/* One number of ranks. Each figure is the median of the repeats. */
typedef struct {
    const xb_case_view *first; /* the first of the repeats */
    const xb_stored_result *result;
    size_t repeats;
    double seconds, gbytes_per_second, rate, shares[XB_SHARES]; /* the rate is the figure of merit, or else GB/s */
    xb_speedup_view gain;
} xb_study_row;

/* Its rows are consecutive among the rows of all studies, by rising ranks. */
typedef struct {
    const char *scaling;
    bool is_joined;
    size_t first_row, row_count;
} xb_study;

/* A case of a joined study. */
typedef struct {
    const xb_case_view *view;
    size_t study, row;
} xb_study_member;

/* The joined studies come first, in the order of their first cases. Starts zeroed. */
typedef struct {
    xb_study *studies;
    xb_study_row *rows;
    xb_study_member *members;
    size_t count, joined_count, row_count, member_count, room, row_room, member_room;
} xb_studies;

/* A joined study has valid, coupled cases of one problem on one kind of device, from several results and on several
   numbers of ranks. It is weak if the part is the same, and strong if the whole is. The caller frees the studies even
   if this fails. */
xb_status xb_find_studies(const xb_collection *results, xb_studies *studies, xb_error *error);
void xb_free_studies(xb_studies *studies);

/* NULL if the case is in no joined study. Of two, it is the weak one, unless the case is only its baseline. */
const xb_study_member *xb_find_joined_case(const xb_studies *studies, const xb_case_view *c);

/* The row with the most ranks that has an efficiency, or NULL if only the baseline has one. */
const xb_study_row *xb_widest_row(const xb_studies *studies, const xb_study *study);

/* The case's name without its size, which the rows give. */
xb_case_name xb_name_study(const xb_studies *studies, const xb_study *study);

/* What a reader must know of a row: why it has no figures, or what its ranks had that the first row's had not. */
xb_string xb_note_on_row(const xb_studies *studies, const xb_study *study, const xb_study_row *row);

#endif
