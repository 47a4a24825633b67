#include "icon/shapes.h"

#include "base/integer.h"
#include "base/text.h"

extern unsigned xb_trial_shape[12];
unsigned xb_trial_shape[12];

bool xb_shape_variant(xb_icon_variant *v, size_t real_size, bool on_host, size_t number, xb_icon_shape *shape) {
    if (number > 0)
        return false;
    *shape = (xb_icon_shape){256, 0, 0, "x"};
    v->pack = xb_is_direct(v) || v->horizontal ? 1 : v->narrow_in ? 4 : (uint32_t)(16 / real_size);
    v->tile_i = 8, v->tile_j = 4, v->team = 8, v->batch = 1;
    const unsigned *t = xb_trial_shape;
    if (on_host)
        v->tile_i = 32, v->tile_j = 8;
    if (t[0]) {
        shape->group_size = t[0], shape->resident_groups = t[1];
        v->tile_i = t[2], v->tile_j = t[3], v->team = t[4], v->batch = t[5], v->order = t[6], v->prefetch = t[7];
        v->ahead = t[8], v->hint = t[9], v->evict_first = t[10], v->fold_unroll = t[11];
    }
    if (xb_is_direct(v))
        shape->group_size = v->tile_i * v->tile_j * v->owned_units * v->team;
    v->tiles = (uint32_t)(v->structured ? xb_ceil_div(v->box_x, v->tile_i) * xb_ceil_div(v->box_y, v->tile_j)
                                        : xb_ceil_div(v->units, (uint64_t)v->tile_i * v->tile_j * v->owned_units));
    shape->groups = v->tiles * (v->naive ? xb_ceil_div(v->levels, v->team) : 1);
    return true;
}
