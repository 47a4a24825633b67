/* The process grid that HPCG 3.1 chooses, on which its residuals depend. */
#ifndef XB_HPCG_PROCESS_GRID_H
#define XB_HPCG_PROCESS_GRID_H

#include <stdint.h>

void xb_hpcg_process_grid(uint32_t ranks, uint32_t grid[3]);

#endif
