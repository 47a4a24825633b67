#include "workloads/icon/grid_key.h"

#include "base/text.h"
#include "workloads/icon/grid_file.h"
#include "workloads/icon/icosahedron.h"
#include "workloads/icon/torus.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The value's number is one of these. Its extents are the counts by kind, and then a torus's x. */
enum { TORUS, SIMPLE, ICOSAHEDRON, FILE_WITH_CURVE, FILE_WITHOUT_CURVE };

static xb_status set_counts(xb_value *value, double vertices, uint32_t more_vertices, xb_error *error) {
    if (3 * vertices >= MISSING)
        return XB_FAIL(error, XB_BAD_INPUT, "%s has 2^31 edges or more, which 32-bit tables cannot number",
                       value->text);
    for (unsigned kind = 0; kind < KINDS; kind++)
        value->extents[kind] = OWNED_OF(kind) * (uint32_t)vertices;
    value->extents[VERTICES] += more_vertices;
    return XB_OK;
}

static xb_status parse_torus(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    xb_value size = {0};
    XB_TRY(xb_parse_extents(key, text, 2, &size, error));
    const uint32_t x = size.extents[0], y = size.extents[1];
    if (x % 2 != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "the twist needs an even first extent: the nearest is torus:%ux%u", x + 1,
                       y);
    value->number = TORUS;
    value->extents[KINDS] = x;
    xb_print(value->text, sizeof value->text, "torus:%s", size.text);
    return set_counts(value, (double)x * y, 0, error);
}

static bool read_after(const char **at, char letter, unsigned long *number) {
    if (toupper((unsigned char)**at) != letter || !isdigit((unsigned char)(*at)[1]))
        return false;
    char *end;
    *number = strtoul(*at + 1, &end, 10);
    *at = end;
    return true;
}

static xb_status parse_icosahedron(const char *text, xb_value *value, xb_error *error) {
    unsigned long root, bisections;
    const char *at = text;
    if (!read_after(&at, 'R', &root) || !read_after(&at, 'B', &bisections) || *at || root == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not RnBk with n from 1: write it as in icosahedron:R2B6", text);
    value->number = ICOSAHEDRON;
    xb_print(value->text, sizeof value->text, "icosahedron:R%luB%lu", root, bisections);
    return set_counts(value, 10 * pow((double)root, 2) * pow(4, (double)bisections), 2, error);
}

static xb_status parse_file(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    XB_TRY_IN(xb_parse_path(key, text, value, error), error,
              "'%.60s' is not torus:XxY, simple, icosahedron:RnBk or a file", text);
    xb_icon_grid grid = {0};
    const xb_status status = xb_read_grid_file(&grid, value->text, error);
    value->number = grid.direction || grid.torus.x ? FILE_WITH_CURVE : FILE_WITHOUT_CURVE;
    memcpy(value->extents, grid.count, sizeof grid.count);
    value->extents[KINDS] = grid.torus.x;
    xb_icon_grid_free(&grid);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", value->text);
}

/* What follows "NAME:", or NULL. */
static const char *after_name(const char *text, const char *name) {
    if (strncasecmp(text, name, strlen(name)) != 0)
        return NULL;
    const char *mark = text + strlen(name) + strspn(text + strlen(name), " \t");
    return *mark == ':' ? mark + 1 + strspn(mark + 1, " \t") : NULL;
}

xb_status xb_parse_grid(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    const char *size = after_name(text, "torus"), *resolution = after_name(text, "icosahedron");
    if (size)
        return parse_torus(key, size, value, error);
    if (resolution)
        return parse_icosahedron(resolution, value, error);
    if (strcasecmp(text, "simple") != 0)
        return parse_file(key, text, value, error);
    *value = (xb_value){.text = "simple", .number = SIMPLE, .extents[KINDS] = 3};
    return set_counts(value, 9, 0, error);
}

xb_grid_outline xb_outline_of(const xb_value *value) {
    xb_grid_outline outline = {.x = value->extents[KINDS],
                               .has_curve = value->number != FILE_WITHOUT_CURVE,
                               .is_per_rank = value->number == TORUS};
    memcpy(outline.count, value->extents, sizeof outline.count);
    outline.y = outline.x ? outline.count[VERTICES] / outline.x : 0;
    return outline;
}

xb_status xb_load_grid(xb_icon_grid *grid, const xb_value *value, xb_error *error) {
    const xb_grid_outline outline = xb_outline_of(value);
    if (value->number == TORUS)
        return xb_generate_torus(grid, outline.x, outline.y, error);
    if (value->number == SIMPLE)
        return xb_generate_simple_grid(grid, error);
    if (value->number == ICOSAHEDRON)
        return xb_generate_icosahedron(grid, (uint32_t)lround(sqrt(outline.count[CELLS] / 20.0)), error);
    XB_TRY_IN(xb_read_grid_file(grid, value->text, error), error, "%s", value->text);
    if (memcmp(grid->count, outline.count, sizeof grid->count) != 0 || grid->torus.x != outline.x ||
        (outline.has_curve && !outline.x && !grid->direction))
        return XB_FAIL(error, XB_BAD_INPUT, "%s has changed since the deck was read", value->text);
    return XB_OK;
}
