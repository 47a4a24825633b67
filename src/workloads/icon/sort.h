#ifndef XB_ICON_SORT_H
#define XB_ICON_SORT_H

#include <stdint.h>

enum { XB_SORT_KEY_BITS = 48 };

/* Fills `order` with 0 to count - 1 by ascending key, equal ones in turn, and `position` with its inverse. */
void xb_sort_by_key(const uint64_t *keys, uint32_t count, uint32_t *order, uint32_t *position);

#endif
