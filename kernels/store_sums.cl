/* Puts sums over ranks in their place. They come as an argument, which takes no copy. */
#include "prelude.h"

#include "peer/board.h"

typedef struct {
    real of[MAX_SUMS];
} sums_t;

XB_KERNEL store_sums(XB_OUT(real) values, unsigned first, unsigned count, sums_t sums) {
    XB_UNROLL
    for (unsigned i = 0; i < MAX_SUMS; i++)
        if (i < count)
            values[first + i] = sums.of[i];
}
