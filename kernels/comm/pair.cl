/* Copies of a message of `accesses` times 16 bytes. A work item has STEPS of them in flight, a group's width apart. */
#include "halo/packing.h"
#include "memory.h"

XB_FUNCTION void copy_share(XB_GLOBAL real *to, const XB_GLOBAL real *from, offset_t accesses, unsigned groups) {
    for (offset_t first = (offset_t)xb_group() * STEPS * GROUP_SIZE + xb_item(); first < accesses;
         first += (offset_t)groups * STEPS * GROUP_SIZE) {
        real words[STEPS][WIDE];
        XB_UNROLL
        for (offset_t step = 0; step < STEPS; step++) {
            const offset_t access = first + step * GROUP_SIZE;
            load_reals(words[step], from + (access < accesses ? access : first) * WIDE, WIDE);
        }
        XB_UNROLL
        for (offset_t step = 0; step < STEPS; step++)
            if (first + step * GROUP_SIZE < accesses)
                store_reals(to + (first + step * GROUP_SIZE) * WIDE, words[step], WIDE);
    }
}

XB_KERNEL pack_message(XB_GLOBAL real *outbox, XB_IN(xb_destination) destinations, xb_packing packing,
                       XB_IN(real) message, offset_t accesses) {
    XB_SHARED unsigned is_last;
    begin_packing(&packing);
    copy_share((XB_GLOBAL real *)place_of_byte(outbox, destinations, &packing, 0), message, accesses, packing.groups);
    end_packing(&packing, &is_last);
}

XB_KERNEL keep_message(XB_OUT(real) kept, XB_IN(real) inbox, offset_t first_byte, offset_t accesses, unsigned groups) {
    copy_share(kept, inbox + first_byte / REAL_SIZE, accesses, groups);
}
