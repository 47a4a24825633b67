#include "device/cpu/simd.h"

const unsigned XB_PER_PRECISION(xb_cpu_lanes) = LANES;
