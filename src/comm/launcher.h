#ifndef XB_COMM_LAUNCHER_H
#define XB_COMM_LAUNCHER_H

#include "base/error.h"

/* Fails if mpirun or srun started several copies: each would take itself for the only rank and disturb the rest. */
xb_status xb_require_one_rank(xb_error *error);

#endif
