#ifndef XB_QCD_IO_VERIFICATION_H
#define XB_QCD_IO_VERIFICATION_H

#include "workloads/qcd/io/reader.h"

/* Checks any checksum, that the links are in SU(3), and any plaquette in the header. Gives the plaquette of the links
   as stored, and notes a boundary's sign on stderr. A file that has passed is not read again for this while it stays
   the same. */
xb_status xb_verify_gauge_file(const xb_gauge_file *file, double *plaquette, xb_error *error);

#endif
