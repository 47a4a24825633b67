/* The halo of vectors on a device. */
#ifndef XB_QCD_LATTICE_FACES_H
#define XB_QCD_LATTICE_FACES_H

#include "comm/halo/exchange.h"
#include "workloads/qcd/lattice/layout.h"

/* `parity` is that of the vectors' sites. */
xb_status xb_create_faces(xb_device *device, const xb_qcd_layout *layout, unsigned parity, xb_halo *halo,
                          xb_error *error);

/* The device memory that the halo takes, and the bytes that one exchange sends. */
uint64_t xb_face_bytes(const xb_qcd_layout *layout);
uint64_t xb_sent_bytes(const xb_qcd_layout *layout);

#endif
