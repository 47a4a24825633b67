#include "prelude.h"

/* Empty but for one store, by which the check knows that it ran. */
XB_KERNEL stream_launch(XB_OUT(real) out, real token) {
    out[0] = token;
}
