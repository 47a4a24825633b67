#include "comm/launcher.h"

#include "base/integer.h"

#include <stdlib.h>

xb_status xb_require_one_rank(xb_error *error) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < XB_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        const long ranks = value ? strtol(value, NULL, 10) : 1;
        if (ranks > 1)
            return XB_FAIL(error, XB_BAD_INPUT, "started as one of %ld ranks (%s), but built without MPI: start one",
                           ranks, variables[i]);
    }
    return XB_OK;
}
