#include "workloads/qcd/benchmarks/keys.h"

#include "base/text.h"
#include "comm/ranks.h"
#include "workloads/qcd/io/reader.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const xb_choice xb_field_precisions[] = {XB_FP64_CHOICE, XB_FP32_CHOICE, {"half", XB_HALF, NULL}, {0}};
const xb_choice xb_link_choices[] = {{"12", 12, NULL}, {"18", 18, NULL}, {"8", 8, NULL}, {0}};

xb_status xb_parse_gauge(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    static const char *const names[] = {[XB_RANDOM_GAUGE] = "random", [XB_UNIT_GAUGE] = "unit"};
    xb_speller speller = {.typed = text};
    for (value->number = 0; value->number < XB_FILE_GAUGE; value->number++) {
        xb_speller_offer(&speller, names[value->number]);
        if (strcasecmp(text, names[value->number]) == 0)
            return xb_parse_text(key, names[value->number], value, error);
    }
    xb_error cause;
    if (xb_parse_path(key, text, value, &cause) != XB_OK)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not random, unit or a file: %.1000s%s", text, cause.message,
                       speller.hint);
    xb_gauge_file file;
    const xb_status status = xb_open_gauge_file(&file, value->text, error);
    memcpy(value->extents, file.header.lattice.extent, sizeof value->extents);
    xb_close_gauge_file(&file);
    return status;
}

xb_status xb_parse_partition(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    (void)key;
    static const char letters[] = "xyzt";
    *value = (xb_value){.text = "none"};
    if (strcasecmp(text, "none") == 0)
        return XB_OK;
    for (const char *at = text; *at || at == text; at++) {
        const char *letter = *at ? strchr(letters, tolower((unsigned char)*at)) : NULL;
        if (*at == ' ' && at > text)
            continue;
        if (!letter || value->number >> (letter - letters) & 1)
            return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not none, or different letters of xyzt such as zt", text);
        value->number |= 1U << (letter - letters);
    }
    char *end = value->text;
    for (int mu = 0; mu < 4; mu++)
        if (value->number >> mu & 1)
            *end++ = letters[mu];
    *end = '\0';
    return XB_OK;
}

void xb_settle_lattice(xb_value *lattice, const uint32_t extents[4]) {
    if (lattice->extents[0] != 0)
        return;
    for (int mu = 0; mu < 4; mu++)
        lattice->extents[mu] = extents[0] ? extents[mu] : 32;
    const xb_lattice settled = xb_lattice_of(lattice);
    xb_print(lattice->text, sizeof lattice->text, "%s", xb_show_lattice(&settled).text);
}

/* The ranks cut a file into even parts with the least surface. */
static double cost_of_sharing(const uint32_t grid[XB_MAX_EXTENTS], const void *file) {
    const uint32_t *extent = file;
    double surface = 0;
    for (int mu = 0; mu < 4; mu++)
        if (grid[mu] > 1)
            surface += extent[mu] % (2 * grid[mu]) == 0 ? (double)grid[mu] / extent[mu] : INFINITY;
    return surface;
}

/* Parts of a given size make up a lattice that is as near to a hypercube as a file's extents allow. */
static double cost_of_joining(const uint32_t grid[XB_MAX_EXTENTS], const void *context) {
    const xb_value *parameters = context;
    const uint32_t *own = parameters[XB_KEY_LATTICE].extents, *file = parameters[XB_KEY_GAUGE].extents;
    double girth = 0;
    for (int mu = 0; mu < 4; mu++) {
        const uint64_t whole = (uint64_t)own[mu] * grid[mu];
        girth += whole <= UINT32_MAX && whole % xb_max(file[mu], 1) == 0 && own[mu] % 2 == 0 ? (double)whole : INFINITY;
    }
    return girth;
}

const char *xb_settle_gauge(xb_value *parameters) {
    xb_value *lattice = &parameters[XB_KEY_LATTICE], *grid = &parameters[XB_KEY_GRID];
    const xb_value *gauge = &parameters[XB_KEY_GAUGE];
    const bool is_file = gauge->number == XB_FILE_GAUGE, is_auto = lattice->extents[0] == 0;
    const bool lacks_extents =
        is_file && !gauge->extents[0] && (is_auto || (grid->number > 1 && xb_grid_is_auto(grid)));
    uint32_t share[4] = {0};
    if (is_auto && gauge->extents[0] && !xb_choose_process_grid(grid, 4, cost_of_sharing, gauge->extents))
        lattice->number = XB_CANNOT_BE_SHARED;
    for (int mu = 0; mu < 4 && is_auto && gauge->extents[0] && !lattice->number; mu++)
        share[mu] = gauge->extents[mu] / grid->extents[mu];
    xb_settle_lattice(lattice, share);
    const bool tiles = xb_choose_process_grid(grid, 4, cost_of_joining, parameters);
    lattice->number = lacks_extents ? XB_LACKS_EXTENTS : lattice->number;
    if (lattice->number && is_auto)
        xb_print(lattice->text, sizeof lattice->text, "auto");
    if (lattice->number)
        return lacks_extents ? "the gauge file does not give its extents"
                             : "the ranks cannot have equal, even parts of the gauge file";
    return tiles ? NULL : is_file ? "the gauge file's extents cannot tile the lattice" : "an extent is 2^32 or more";
}

xb_size_shape xb_lattice_shape(const xb_value *parameters) {
    const xb_value *lattice = &parameters[XB_KEY_LATTICE];
    const uint32_t *extent = lattice->extents;
    return (xb_size_shape){.directions = lattice->number ? 0 : 4,
                           .extents = {extent[0], extent[1], extent[2], extent[3]},
                           .steps = {2, 2, 2, 2},
                           .wraps_in_place = true};
}

xb_subvolume xb_own_part(const xb_value *parameters) {
    return xb_subvolume_around(xb_lattice_of(&parameters[XB_KEY_LATTICE]),
                               xb_place_of(&parameters[XB_KEY_GRID], xb_rank()));
}

void xb_set_precision(xb_qcd_layout *layout, uint64_t precision) {
    layout->fixed_point = precision == XB_HALF;
    layout->real_size = layout->fixed_point ? sizeof(float) : precision;
}

xb_qcd_layout xb_layout_of(const xb_value *parameters, const xb_action *action, const xb_device_info *device) {
    xb_qcd_layout layout = {
        .lattice = xb_lattice_of(&parameters[XB_KEY_LATTICE]),
        .place = xb_own_part(parameters).place,
        .spins = action->spins,
        .halo_depth = action->halo_depth,
        .link_reals = (unsigned)parameters[XB_KEY_LINKS].number,
        .vectors = (unsigned)parameters[XB_KEY_VECTORS].number * action->fifth_extent,
        .temporal_gauge = parameters[XB_KEY_TEMPORAL_GAUGE].number != 0,
        .partition = (unsigned)parameters[XB_KEY_PARTITION].number,
    };
    xb_set_precision(&layout, parameters[XB_KEY_PRECISION].number % XB_MIXED);
    xb_fit_layout(&layout, device);
    return layout;
}
