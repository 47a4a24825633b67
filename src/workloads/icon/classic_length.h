/* netCDF-C reads zeros past the end of a classic file, and in a grid a zero would pass for a missing neighbour. */
#ifndef XB_ICON_CLASSIC_LENGTH_H
#define XB_ICON_CLASSIC_LENGTH_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

/* Fails if the stream is a classic netCDF file (CDF-1, 2 or 5) that is shorter than its header says. */
xb_status xb_check_classic_length(FILE *stream, uint64_t length, xb_error *error);

#endif
