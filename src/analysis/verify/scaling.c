/* What follows from the number of ranks that share a case. */
#include "analysis/verify/parts.h"

#include "harness/scaling.h"

xb_figures xb_ceiling_for(const xb_case_view *ceiling, size_t rank, double ranks) {
    xb_figures figures = rank < ceiling->each_count ? ceiling->each[rank] : ceiling->figures;
    figures.gbytes_per_second *= ranks / ceiling->ranks;
    return figures;
}

bool xb_restore_whole(xb_job *job, const char *whole) {
    job->parameters[0] = (xb_value){0};
    return xb_parse_stored_value(job->benchmark->keys[0], whole, job->parameters, &(xb_error){""}) == XB_OK;
}

xb_status xb_verify_sizes(const xb_field *entry, const xb_case_view *c, const xb_job *job, xb_error *error) {
    const xb_field whole = xb_member_of(entry, "whole"), part = xb_member_of(entry, "part");
    const bool is_strong = strcmp(c->scaling, "strong") == 0;
    if (!whole.value && !part.value && !is_strong) /* the result is older than these */
        return XB_OK;
    xb_job split = *job;
    if (is_strong && job->benchmark->shape &&
        (!xb_restore_whole(&split, c->whole) || xb_share_out(&split) ||
         strcmp(split.parameters[0].text, job->parameters[0].text) != 0))
        return XB_DISAGREE(&whole, error, "its split does not give the case's %s", job->benchmark->keys->name);
    if (strcmp(xb_whole_of(&split).text, c->whole) != 0)
        return XB_DISAGREE(&whole, error, "the parameters give \"%s\"", xb_whole_of(&split).text);
    if (strcmp(xb_part_of_job(&split).text, c->part) != 0)
        return XB_DISAGREE(&part, error, "the parameters give \"%s\"", xb_part_of_job(&split).text);
    return XB_OK;
}
