/* The ways in which a halo's message travels, and after them the mixtures that a deck may ask for. */
#ifndef XB_BASE_TRANSPORTS_H
#define XB_BASE_TRANSPORTS_H

#include <stdbool.h>

typedef enum { XB_HOST, XB_PEER, XB_GPU_MPI, XB_AUTO_TRANSPORT, XB_ONLY_GPU_MPI } xb_transport_kind;

enum { XB_TRANSPORTS = XB_GPU_MPI + 1 };

static inline bool xb_gives_mpi_device_memory(xb_transport_kind asked) {
    return asked == XB_GPU_MPI || asked == XB_ONLY_GPU_MPI;
}

#endif
