/* Launchers nest, and the inner one leaves the outer one's variables in place. Slurm is the outermost. */
#include "comm/launcher.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const rank_variables[] = {"PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "ALPS_APP_PE"};

/* The variable's value, or 0 if it is not set. */
static long number_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : 0;
}

static xb_launch_facts from_size(const char *variable) {
    return (xb_launch_facts){variable, number_in(variable) > 1, number_in(variable) > 1};
}

/* The first variable that holds a rank of at least `min`, or NULL. */
static const char *find_rank(long min) {
    for (size_t i = 0; i < XB_COUNT(rank_variables); i++)
        if (getenv(rank_variables[i]) && number_in(rank_variables[i]) >= min)
            return rank_variables[i];
    return NULL;
}

/* Reads the launchers that state a size, as Slurm never would. If two disagree, MPI knows the inner one. */
static xb_launch_facts read_mpirun(void) {
    const bool is_hydra = getenv("MPI_LOCALNRANKS"); /* MPICH's and Intel's mpiexec */
    const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", is_hydra ? "PMI_SIZE" : NULL, "MV2_COMM_WORLD_SIZE",
                                 "FLUX_JOB_SIZE"};
    xb_launch_facts facts = {0};
    for (size_t i = 0; i < XB_COUNT(sizes); i++) {
        const long size = sizes[i] ? number_in(sizes[i]) : 0;
        if (size > 0 && !facts.variable)
            facts = from_size(sizes[i]);
        facts.may_be_several |= size > 1;
    }
    return facts;
}

/* `srun --pty bash` starts a shell as task 0, and what is typed there runs alone. An srun that is typed there passes
   SLURM_PTY_PORT on, so the process groups must tell. Task 0 leads one, and with a terminal also a session. A wrapper
   script keeps xbench in that group, while an interactive shell gives it a new one. */
static bool is_typed_in_pty_shell(void) {
    const pid_t task = (pid_t)number_in("SLURM_TASK_PID");
    if (!getenv("SLURM_PTY_PORT") || number_in("SLURM_PROCID") != 0 || task == getpid())
        return false;
    if (getsid(0) == 0) /* a container hides the task */
        return isatty(STDIN_FILENO);
    return task <= 0 || getpgid(task) != task || (getsid(task) == task && getpgrp() != task);
}

xb_launch_facts xb_read_launcher(void) {
    const xb_launch_facts mpirun = read_mpirun();
    if (mpirun.variable)
        return mpirun;
    if (find_rank(1))
        return (xb_launch_facts){find_rank(1), true, true};
    /* From here on this is rank 0, which must start MPI whenever the ranks above may have. */
    const char *pmix_job = getenv("PMIX_NAMESPACE");
    const bool is_slurms_pmix = pmix_job && strncmp(pmix_job, "slurm.", strlen("slurm.")) == 0;
    if ((pmix_job && !is_slurms_pmix) || getenv("PMI_ID"))
        return (xb_launch_facts){find_rank(0), true, false};
    const long tasks = number_in("SLURM_STEP_NUM_TASKS"), pmi_size = number_in("PMI_SIZE");
    if (tasks > 0 && (pmi_size == 0 || pmi_size == tasks) && is_typed_in_pty_shell())
        return (xb_launch_facts){0};
    if (pmi_size > 1 || (pmi_size == 1 && !getenv("PMIX_RANK")))
        return from_size("PMI_SIZE");
    if (tasks > 1 || is_slurms_pmix)
        return (xb_launch_facts){"SLURM_STEP_NUM_TASKS", tasks != 1, tasks > 1};
    return (xb_launch_facts){find_rank(0), find_rank(0) != NULL, false};
}
