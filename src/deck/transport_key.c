#include "deck/transport_key.h"

const xb_choice xb_transport_choices[] = {{"host", XB_HOST, NULL},
                                          {"peer", XB_PEER, NULL},
                                          {"gpu-mpi", XB_GPU_MPI, "gpu_mpi"},
                                          {"auto", XB_AUTO_TRANSPORT, NULL},
                                          {"gpu-mpi-only", XB_ONLY_GPU_MPI, "gpu_mpi_only"},
                                          {0}};

/* A parser of its own lets xb_key_with_parser find the key. */
xb_status xb_parse_transport(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    return xb_parse_choice(key, text, value, error);
}
