/* From an array to the messages, a word at a time; src/comm/halo/map.h describes the items. */
#include "halo/packing.h"

XB_KERNEL pack_halo(XB_GLOBAL real *outbox, XB_IN(xb_destination) destinations, xb_packing packing, XB_IN(real) array,
                    XB_IN(offset_t) offsets, offset_t words, offset_t stride, unsigned repeats) {
    XB_SHARED unsigned is_last;
    begin_packing(&packing);
    for (offset_t word = (offset_t)xb_group() * GROUP_SIZE + xb_item(); word < words;
         word += (offset_t)packing.groups * GROUP_SIZE) {
        const real value = array[offsets[word / repeats] + word % repeats * stride];
        const unsigned message = find_message(destinations, &packing, word * REAL_SIZE);
        *(XB_GLOBAL real *)place_of_byte(outbox, destinations + message, &packing, word * REAL_SIZE) = value;
    }
    end_packing(&packing, &is_last);
}
