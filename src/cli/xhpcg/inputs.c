#include "cli/xhpcg/inputs.h"

#include "base/integer.h"
#include "workloads/hpcg/process_grid.h"
#include "workloads/hpcg/size.h"

#include <inttypes.h>

const char *const xb_hpcg_input_names[XB_INPUTS] = {"nx", "ny", "nz", "rt", "pz", "zl", "zu", "npx", "npy", "npz"};

static xb_status parse_input(xb_hpcg_input input, const char *text, xb_value *value, xb_error *error) {
    const bool is_extent = input <= XB_INPUT_NZ;
    const xb_key range = {.min = is_extent ? XB_HPCG_MIN_EXTENT : 0,
                          .max = is_extent              ? XB_HPCG_MAX_EXTENT
                                 : input == XB_INPUT_RT ? XB_HPCG_MAX_SECONDS
                                                        : INT32_MAX};
    XB_TRY(xb_parse_count(&range, text, value, error));
    if (input == XB_INPUT_PZ && value->number != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "xbench has no zones of different nz; leave it out");
    return is_extent ? xb_check_hpcg_extent(value->number, error) : XB_OK;
}

xb_status xb_set_hpcg_input(xb_hpcg_inputs *inputs, xb_hpcg_input input, const char *text, xb_error *error) {
    xb_value value;
    XB_TRY_IN(parse_input(input, text, &value, error), error, "%s", xb_hpcg_input_names[input]);
    inputs->values[input] = value.number;
    inputs->given[input] = true;
    return XB_OK;
}

void xb_fill_hpcg_inputs(xb_hpcg_inputs *inputs, const xb_hpcg_inputs *from, xb_hpcg_input first, unsigned count) {
    for (xb_hpcg_input input = first; input < first + count; input++)
        if (!inputs->given[input]) {
            inputs->values[input] = from->values[input];
            inputs->given[input] = from->given[input];
        }
}

static xb_status check_ratio(const char *what, const uint64_t *size, xb_error *error) {
    if (8 * xb_min(size[0], xb_min(size[1], size[2])) >= xb_max(size[0], xb_max(size[1], size[2])))
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT,
                   "the %s %" PRIu64 "x%" PRIu64 "x%" PRIu64 " is invalid because the ratio of its least extent to "
                   "its greatest is under HPCG's limit of 0.125",
                   what, size[0], size[1], size[2]);
}

xb_status xb_check_hpcg_aspect(const xb_hpcg_inputs *inputs, xb_error *error) {
    return check_ratio("size", inputs->values + XB_INPUT_NX, error);
}

xb_status xb_settle_process_grid(const xb_hpcg_inputs *inputs, uint32_t grid[3], xb_error *error) {
    const uint64_t *given = inputs->values + XB_INPUT_NPX;
    const uint32_t ranks = inputs->ranks;
    uint32_t rest = ranks, free_axes = 0, chosen[3], taken = 0;
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits = fits && rest % xb_max(given[axis], 1) == 0;
        rest /= fits ? (uint32_t)xb_max(given[axis], 1) : 1;
        free_axes += given[axis] == 0;
    }
    if (!fits || (free_axes == 0 && rest > 1))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "the process grid %" PRIu64 "x%" PRIu64 "x%" PRIu64 " needs %s ranks, and this run has %u",
                       xb_max(given[0], 1), xb_max(given[1], 1), xb_max(given[2], 1),
                       ranks == 1 ? "several" : "another number of", ranks);
    xb_hpcg_process_grid(rest, chosen);
    for (int axis = 0; axis < 3; axis++) {
        grid[axis] = given[axis] ? (uint32_t)given[axis] : taken + 1 == free_axes ? rest : chosen[taken];
        if (!given[axis])
            rest /= grid[axis], taken++;
    }
    return check_ratio("process grid", (const uint64_t[]){grid[0], grid[1], grid[2]}, error);
}
