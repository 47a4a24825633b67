#include "result/scaling.h"

#include "base/integer.h"

#include <ctype.h>
#include <stdlib.h>

static const char *mode_of(const xb_case_view *c) {
    return c->each_count > 1 ? c->mode : "coupled";
}

bool xb_have_same_ranks(const xb_case_view *a, const xb_case_view *b) {
    return xb_ranks_in(a) == xb_ranks_in(b) && strcmp(mode_of(a), mode_of(b)) == 0 &&
           strcmp(a->scaling, b->scaling) == 0;
}

xb_string xb_name_ranks(const xb_case_view *c) {
    const bool is_weak = strcmp(c->scaling, "weak") == 0;
    return xb_format("%son %s%.10g rank%s%s%.10s", strcmp(mode_of(c), "alone") == 0 ? "alone " : "",
                     c->each_count > 1 ? "each of " : "", xb_ranks_in(c), xb_plural(xb_ranks_in(c)),
                     is_weak ? "" : ", ", is_weak ? "" : c->scaling);
}

const char *xb_size_key(const xb_case_view *c) {
    return c->definition && c->definition->keys[0].name ? c->definition->keys[0].name : "";
}

/* Reads extents in their standard spelling, such as 8x8x16. Returns their number, or 0 for any other text. */
static size_t read_extents(const char *text, double extents[XB_MAX_EXTENTS]) {
    for (size_t count = 0; count < XB_MAX_EXTENTS && isdigit((unsigned char)*text);) {
        char *end;
        extents[count++] = (double)strtoull(text, &end, 10);
        if (*end != 'x')
            return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

/* Extents may follow a kind, as in torus:8x8. Any other size is that of the whole problem. */
static void join_blocks(const char *size, const char *grid, double ranks, xb_case_sizes *sizes) {
    const char *colon = strchr(size, ':'), *block = colon ? colon + 1 : size;
    double extents[XB_MAX_EXTENTS], blocks[XB_MAX_EXTENTS];
    const size_t count = size[0] == '/' ? 0 : read_extents(block, extents);
    sizes->is_cut = count == 0;
    if (ranks > 1 && sizes->is_cut)
        sizes->part = xb_format("1/%.0f", ranks);
    if (count == 0 || read_extents(grid, blocks) != count)
        return;
    char whole[128] = "";
    for (size_t i = 0; i < count; i++)
        xb_list_add(whole, sizeof whole, "x", xb_format("%.0f", extents[i] * blocks[i]).text);
    sizes->whole = xb_format("%.*s%s", (int)(block - size), size, whole);
}

/* Without a process grid the parts follow each other, along the last direction if there are several. */
static xb_string multiply(const xb_key *key, const char *size, double ranks) {
    const char *last = strrchr(size, 'x');
    if (last)
        return xb_format("%.*sx%.0f", (int)(last - size), size, strtod(last + 1, NULL) * ranks);
    xb_value value = {0};
    const bool is_bytes = key->parse == xb_parse_bytes;
    if ((!is_bytes && key->parse != xb_parse_count) || key->parse(key, size, &value, &(xb_error){""}) != XB_OK ||
        value.number == 0)
        return xb_format("%.0f of %s", ranks, size);
    (is_bytes ? xb_set_bytes : xb_set_count)(&value, xb_to_count((double)value.number * ranks));
    return xb_format("%s", value.text);
}

xb_case_sizes xb_sizes_of(const xb_case_view *c) {
    const char *size = xb_json_text(c->parameters, xb_size_key(c)), *grid = xb_json_text(c->parameters, "process_grid");
    xb_case_sizes sizes = {xb_format("%s", size), xb_format("%s", size), false};
    if (size[0] && grid[0])
        join_blocks(size, grid, c->ranks, &sizes);
    else if (size[0] && c->ranks > 1)
        sizes.whole = xb_times_links(c) ? (xb_string){""} : multiply(c->definition->keys, size, c->ranks);
    if (c->whole[0] || c->part[0]) {
        sizes.whole = xb_format("%s", c->whole);
        sizes.part = xb_format("%s", c->part);
    }
    return sizes;
}

double xb_share_of(const xb_case_view *c, int share) {
    const double seconds[XB_SHARES] = {c->compute_seconds, c->exposed_seconds, c->reduction_seconds};
    if (c->figures.status == XB_CASE_VALID && c->ranks == 1 && isnan(c->compute_seconds))
        return share == XB_COMPUTE_SHARE;
    return seconds[share] / c->figures.seconds.mean;
}

/* On each backend, a study's cases follow each other by rising ranks. */
static bool is_baseline(const xb_run_view *run, const xb_case_view *c) {
    for (const xb_case_view *next = c + 1; next < run->cases + run->case_count; next++) {
        if (next->baseline == (double)(c - run->cases))
            return true;
        if (strcmp(next->backend, c->backend) == 0 && xb_ranks_in(next) <= xb_ranks_in(c))
            break;
    }
    return false;
}

xb_speedup_view xb_speedup_of(const xb_run_view *run, const xb_case_view *c) {
    if (c->baseline >= 0 && c->baseline < (double)run->case_count)
        return (xb_speedup_view){c->speedup, c->efficiency, xb_ranks_in(&run->cases[(size_t)c->baseline])};
    return is_baseline(run, c) ? (xb_speedup_view){1, 1, xb_ranks_in(c)} : (xb_speedup_view){NAN, NAN, NAN};
}
