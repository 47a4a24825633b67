/* Between an array and its packed halo, with a work item for each word; src/comm/halo/map.h describes the items. */
#include "halo/tables.h"
#include "prelude.h"

XB_KERNEL move_halo(XB_OUT(real) array, XB_OUT(real) packed, XB_IN(offset_t) offsets, offset_t words, offset_t stride,
                    unsigned repeats, unsigned how) {
    const offset_t word = (offset_t)xb_group() * GROUP_SIZE + xb_item();
    if (word >= words)
        return;
    const offset_t at = offsets[word / repeats] + word % repeats * stride;
    if (how == HALO_PACK)
        packed[word] = array[at];
    else
        array[at] = how == HALO_STORE ? packed[word] : how == HALO_ADD ? array[at] + packed[word] : 0;
}
