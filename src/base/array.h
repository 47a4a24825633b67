/* Arrays that grow. */
#ifndef XB_BASE_ARRAY_H
#define XB_BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>

/* Enlarges an array. Without memory it returns the old one, and leaves *room as it was. */
static inline void *xb_grown(void *array, size_t *room, size_t item_size) {
    void *grown = realloc(array, (2 * *room + 8) * item_size);
    *room = grown ? 2 * *room + 8 : *room;
    return grown ? grown : array;
}

/* Makes room in an array for one more item than `count`. The first tells whether it could, and the second fails. */
#define XB_HAS_ROOM(array, count, room)                                                                                \
    ((count) < (room) || ((array) = xb_grown(array, &(room), sizeof *(array)), (count) < (room)))
#define XB_MAKE_ROOM(array, count, room, error) (XB_HAS_ROOM(array, count, room) ? XB_OK : XB_OUT_OF_MEMORY(error))

#endif
