#include "comm/launcher.h"

#include "base/integer.h"

#include <stdlib.h>

xb_launch_facts xb_read_launcher(void) {
    /* mpirun's come first: inside a Slurm job, Slurm's then count its daemons. */
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "FLUX_JOB_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    static const char *const ranks[] = {"PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "ALPS_APP_PE"};
    for (size_t i = 0; i < XB_COUNT(sizes); i++) {
        const char *value = getenv(sizes[i]);
        const long size = value ? strtol(value, NULL, 10) : 0;
        if (size > 0)
            return (xb_launch_facts){sizes[i], size > 1, size > 1};
    }
    for (size_t i = 0; i < XB_COUNT(ranks); i++) {
        const char *value = getenv(ranks[i]);
        if (value)
            return (xb_launch_facts){ranks[i], true, strtol(value, NULL, 10) > 0};
    }
    return (xb_launch_facts){0};
}
