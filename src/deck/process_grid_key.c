#include "deck/process_grid_key.h"

#include "base/integer.h"

enum { MIN_DIRECTIONS = 2, MAX_SIDE = 1 << 20 };

xb_status xb_parse_process_grid(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    static const char *const examples[] = {"2x2x1", "", "2x2", "2x2x1", "1x1x2x2"};
    if (xb_take_auto(key, text, value))
        return XB_OK;
    const xb_key range = {.default_text = examples[key->min], .min = 1, .max = MAX_SIDE};
    for (size_t count = MIN_DIRECTIONS; key->min == 0 && count <= XB_MAX_EXTENTS; count++) {
        *value = (xb_value){0};
        if (xb_parse_extents(&range, text, count, value, error) == XB_OK)
            return XB_OK;
    }
    return xb_parse_extents(&range, text, key->min ? key->min : 3, value, error);
}

unsigned xb_grid_directions(const xb_value *grid) {
    unsigned count = 0;
    while (count < XB_MAX_EXTENTS && grid->extents[count])
        count++;
    return count;
}

uint64_t xb_grid_ranks(const xb_value *grid) {
    uint64_t ranks = 1;
    for (unsigned direction = 0; direction < xb_grid_directions(grid); direction++)
        ranks = xb_min(ranks * grid->extents[direction], UINT64_C(1) << 40);
    return ranks;
}
