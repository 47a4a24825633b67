#include "harness/scaling.h"

#include "base/integer.h"
#include "comm/process_grid.h"

#include <stdlib.h>

static xb_size_shape shape_of(const xb_job *job) {
    return job->benchmark->shape ? job->benchmark->shape(job->parameters) : (xb_size_shape){0};
}

static xb_string spell(const xb_job *job, const xb_size_shape *shape) {
    xb_value bytes = {0};
    xb_set_bytes(&bytes, shape->extents[0]);
    if (job->benchmark->keys->parse == xb_parse_bytes)
        return xb_format("%s", bytes.text);
    xb_string extents = {""};
    for (unsigned d = 0; d < shape->directions; d++)
        xb_list_add(extents.text, sizeof extents.text, "x",
                    xb_format("%llu", (unsigned long long)shape->extents[d]).text);
    return xb_format("%s%s", shape->prefix ? shape->prefix : "", extents.text);
}

static double surface(const uint32_t grid[XB_MAX_EXTENTS], const xb_size_shape *shape) {
    double sum = 0;
    for (unsigned d = 0; d < shape->directions; d++)
        sum += grid[d] > 1 || !shape->wraps_in_place ? grid[d] / (double)shape->extents[d] : 0;
    return sum;
}

static uint64_t unit_along(const uint32_t grid[XB_MAX_EXTENTS], const xb_size_shape *shape, unsigned d) {
    return grid[d] * shape->steps[d];
}

static double cost_of_split(const uint32_t grid[XB_MAX_EXTENTS], const void *context) {
    const xb_size_shape *shape = context;
    for (unsigned d = 0; d < shape->directions; d++)
        if (shape->extents[d] % unit_along(grid, shape, d) != 0 || shape->extents[d] / grid[d] < shape->least)
            return INFINITY;
    return surface(grid, shape);
}

/* The nearest size above or below that the grid can split. Below the least there is none, and it gives that. */
static xb_size_shape rounded(const uint32_t grid[XB_MAX_EXTENTS], xb_size_shape shape, bool up) {
    for (unsigned d = 0; d < shape.directions; d++) {
        const uint64_t unit = unit_along(grid, &shape, d), least = xb_max(unit, grid[d] * shape.least);
        shape.extents[d] = xb_max(up ? xb_round_up(shape.extents[d], unit) : shape.extents[d] / unit * unit, least);
    }
    return shape;
}

static double cost_of_growing(const uint32_t grid[XB_MAX_EXTENTS], const void *context) {
    const xb_size_shape *shape = context, grown = rounded(grid, *shape, true);
    double volume = 1;
    for (unsigned d = 0; d < shape->directions; d++)
        volume *= (double)grown.extents[d] / (double)shape->extents[d];
    return volume + 1e-6 * surface(grid, shape);
}

static const char *name_nearest(const xb_job *job, const xb_size_shape *shape, xb_value grid) {
    static char reason[640];
    const xb_string given =
        xb_grid_is_auto(&grid) ? xb_format("%u ranks", job->ranks) : xb_format("%s ranks", grid.text);
    xb_choose_process_grid(&grid, shape->directions, cost_of_growing, shape);
    const xb_size_shape smaller = rounded(grid.extents, *shape, false), larger = rounded(grid.extents, *shape, true);
    const xb_string below = spell(job, &smaller), above = spell(job, &larger);
    const bool has_two = strcmp(below.text, above.text) != 0;
    xb_print(reason, sizeof reason, "%s cannot be split among %s; the nearest that can %s%s%s", spell(job, shape).text,
             given.text, has_two ? "are " : "is ", has_two ? xb_format("%s and ", below.text).text : "", above.text);
    return reason;
}

static xb_value *grid_key_of(xb_job *job) {
    const size_t key = xb_key_with_parser(job->benchmark->keys, xb_parse_process_grid);
    return job->benchmark->keys[key].name ? &job->parameters[key] : NULL;
}

/* `auto` and shares of memory give the size that one rank would take. */
static xb_job plan_on_one_rank(xb_job job) {
    job.ranks = 1;
    if (grid_key_of(&job))
        *grid_key_of(&job) = (xb_value){.text = "auto"};
    xb_find_needs(&job);
    return job;
}

const char *xb_share_out(xb_job *job) {
    if (!job->benchmark->shape)
        return NULL;
    const xb_job whole = plan_on_one_rank(*job);
    const xb_size_shape shape = shape_of(&whole);
    if (shape.directions == 0)
        return NULL;
    job->parameters[0] = whole.parameters[0];
    xb_value own_grid = {.text = "auto"}, *key = grid_key_of(job), asked = key ? *key : own_grid;
    asked.number = job->ranks;
    xb_value grid = asked;
    if (!xb_choose_process_grid(&grid, shape.directions, cost_of_split, &shape))
        return name_nearest(job, &shape, asked);
    xb_size_shape part = shape;
    for (unsigned d = 0; d < shape.directions; d++)
        part.extents[d] /= grid.extents[d];
    xb_value size = {0};
    if (job->benchmark->keys->parse(job->benchmark->keys, spell(job, &part).text, &size, &(xb_error){""}) != XB_OK)
        return "a rank's part is not a size that the benchmark takes";
    job->whole = spell(job, &shape);
    job->parameters[0] = size;
    if (key)
        *key = grid;
    if (shape.other_count)
        xb_set_count(&job->parameters[shape.other_count],
                     xb_ceil_div(job->parameters[shape.other_count].number, job->ranks));
    return NULL;
}

/* Without a process grid the parts follow each other along the last direction. */
xb_string xb_whole_of(const xb_job *job) {
    xb_size_shape shape = shape_of(job);
    if (job->whole.text[0])
        return job->whole;
    if (shape.directions == 0 || job->lacks_split)
        return xb_format("%s", job->benchmark->shape ? job->parameters[0].text : "");
    const xb_value *grid = xb_grid_of(job);
    for (unsigned d = 0; d < shape.directions; d++)
        shape.extents[d] *= grid ? grid->extents[d] : d + 1 == shape.directions ? job->ranks : 1;
    return spell(job, &shape);
}

xb_string xb_part_of_job(const xb_job *job) {
    if (!job->benchmark->shape || job->lacks_split)
        return (xb_string){""};
    return shape_of(job).directions == 0 && job->ranks > 1 ? xb_format("1/%u", job->ranks)
                                                           : xb_format("%s", job->parameters[0].text);
}

static bool fits_on(xb_job job, unsigned ranks) {
    job.ranks = ranks;
    if (grid_key_of(&job))
        *grid_key_of(&job) = (xb_value){.text = "auto"};
    if (xb_share_out(&job))
        return false;
    xb_find_needs(&job);
    return !job.needs.skip_reason && job.needs.device_bytes <= job.device->info.memory_bytes;
}

/* A split gives each rank an equal number of the least blocks, which spares most searches for a grid. */
static bool may_split(const xb_size_shape *shape, uint64_t ranks) {
    for (unsigned d = 0; d < shape->directions; d++) {
        uint64_t common = shape->extents[d] / shape->steps[d];
        for (uint64_t other = ranks, rest; other > 0; common = other, other = rest)
            rest = common % other;
        ranks /= common;
    }
    return ranks == 1 || shape->directions == 0;
}

unsigned xb_fewest_ranks(const xb_job *job) {
    const xb_job whole = plan_on_one_rank(*job);
    const xb_size_shape shape = shape_of(&whole);
    const uint64_t at_least = xb_max(whole.needs.device_bytes / job->device->info.memory_bytes / 2, 1);
    for (uint64_t ranks = at_least; ranks <= xb_min(16 * at_least + 64, XB_MAX_RANKS); ranks++)
        if (may_split(&shape, ranks) && fits_on(*job, (unsigned)ranks))
            return (unsigned)ranks;
    return 0;
}

static int rising(const void *a, const void *b) {
    return XB_COMPARE(*(const unsigned *)a, *(const unsigned *)b);
}

size_t xb_list_rank_counts(const uint64_t *values, size_t count, unsigned job_ranks,
                           unsigned counts[XB_MAX_RANK_COUNTS]) {
    size_t listed = 0, distinct = 0;
    for (size_t i = 0; i < count && listed < XB_MAX_RANK_COUNTS; i++) {
        const bool doubles = values[i] == XB_DOUBLING_RANKS;
        for (unsigned ranks = 1; doubles && ranks < job_ranks && listed + 1 < XB_MAX_RANK_COUNTS; ranks *= 2)
            counts[listed++] = ranks;
        counts[listed++] = doubles || values[i] == XB_ALL_RANKS ? job_ranks : (unsigned)values[i];
    }
    qsort(counts, listed, sizeof *counts, rising);
    for (size_t i = 0; i < listed; i++)
        if (i == 0 || counts[i] != counts[distinct - 1])
            counts[distinct++] = counts[i];
    return distinct;
}
