/* The ten numbers that HPCG takes, from its command line or its deck. */
#ifndef XB_CLI_XHPCG_INPUTS_H
#define XB_CLI_XHPCG_INPUTS_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

/* The inputs, in the order of the positional arguments. */
typedef enum {
    XB_INPUT_NX,
    XB_INPUT_NY,
    XB_INPUT_NZ,
    XB_INPUT_RT,
    XB_INPUT_PZ,
    XB_INPUT_ZL,
    XB_INPUT_ZU,
    XB_INPUT_NPX,
    XB_INPUT_NPY,
    XB_INPUT_NPZ,
    XB_INPUTS
} xb_hpcg_input;

enum { XB_HPCG_MIN_EXTENT = 16 };

extern const char *const xb_hpcg_input_names[XB_INPUTS];

typedef struct {
    uint64_t values[XB_INPUTS];
    bool given[XB_INPUTS];
    const char *deck;                    /* the file that the arguments name, or NULL */
    const char *intel_size, *intel_time; /* the values of Intel's -n and -t, or NULL */
    uint32_t ranks;                      /* the size of the job, real or planned */
} xb_hpcg_inputs;

static inline bool xb_any_of_three_given(const xb_hpcg_inputs *inputs, xb_hpcg_input first) {
    return inputs->given[first] || inputs->given[first + 1] || inputs->given[first + 2];
}

/* Checks one number on its own. The message names the input. */
xb_status xb_set_hpcg_input(xb_hpcg_inputs *inputs, xb_hpcg_input input, const char *text, xb_error *error);

/* Copies those of `count` inputs that have not been given yet. */
void xb_fill_hpcg_inputs(xb_hpcg_inputs *inputs, const xb_hpcg_inputs *from, xb_hpcg_input first, unsigned count);

/* HPCG refuses a box that is too flat. */
xb_status xb_check_hpcg_aspect(const xb_hpcg_inputs *inputs, xb_error *error);

/* Fills in the grid for the job's ranks where it has zeros. HPCG refuses one that is too flat, too. */
xb_status xb_settle_process_grid(const xb_hpcg_inputs *inputs, uint32_t grid[3], xb_error *error);

/* Warns of unknown flags on stderr. xbench's own options go to `own`, which has room for `count`. */
xb_status xb_read_hpcg_arguments(int count, char **arguments, xb_hpcg_inputs *inputs, char **own, int *own_count,
                                 xb_error *error);

/* Settles the size and the time, reading HPCG's deck if they call for it. The ranks must be known. */
xb_status xb_complete_hpcg_inputs(xb_hpcg_inputs *inputs, xb_error *error);

#endif
