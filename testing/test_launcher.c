/* Which launcher has started a process, from the variables and process groups that Slurm, Open MPI and MPICH leave. */
#include "support/checks.h"

#include "base/text.h"
#include "comm/launcher.h"

#include <sys/wait.h>
#include <unistd.h>

typedef enum { ALONE, ASKS_MPI, ONE_OF_SEVERAL } verdict;

/* How the process descends from Slurm's task 0. */
typedef enum { IS_TASK, UNDER_WRAPPER, UNDER_WRAPPER_WITH_PTY, TYPED_IN_SHELL } descent;

#define STEP_OF_1 "SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 "
#define STEP_OF_4 "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 "
#define PTY STEP_OF_4 "SLURM_PTY_PORT=40405 "
#define SLURM_PMIX "PMIX_NAMESPACE=slurm.pmix.7.0 PMIX_RANK=0 "

static int exit_code_of(pid_t child) {
    int outcome;
    return child > 0 && waitpid(child, &outcome, 0) == child && WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 99;
}

static _Noreturn void act_as_task(const char *variables, descent how) {
    char copy[256], pid[32], *rest = copy;
    xb_print(copy, sizeof copy, "%s", variables);
    xb_print(pid, sizeof pid, "%ld", (long)getpid());
    clearenv();
    while (rest && *rest)
        putenv(strsep(&rest, " "));
    setenv("SLURM_TASK_PID", pid, 1);
    if (how >= UNDER_WRAPPER_WITH_PTY ? setsid() < 0 : setpgid(0, 0) != 0)
        _exit(99);
    const pid_t child = how == IS_TASK ? 0 : fork();
    if (child != 0)
        _exit(exit_code_of(child));
    if (how == TYPED_IN_SHELL)
        setpgid(0, 0);
    const xb_launch_facts facts = xb_read_launcher();
    _exit(facts.may_be_several + facts.is_one_of_several);
}

TEST(the_launcher_that_started_the_process_decides) {
    static const struct {
        const char *variables;
        descent how;
        verdict expected;
    } launches[] = {
        {"", IS_TASK, ALONE},
        {STEP_OF_1, IS_TASK, ALONE},
        {STEP_OF_1 SLURM_PMIX, IS_TASK, ALONE},
        {STEP_OF_1 "PMI_SIZE=1 PMI_RANK=0", IS_TASK, ALONE},
        {STEP_OF_4, UNDER_WRAPPER, ONE_OF_SEVERAL},
        /* Another launcher within a step */
        {STEP_OF_1 "PMIX_RANK=3", UNDER_WRAPPER, ONE_OF_SEVERAL},
        {STEP_OF_1 "PMIX_RANK=0", UNDER_WRAPPER, ASKS_MPI},
        {STEP_OF_1 "PALS_RANKID=0", UNDER_WRAPPER, ASKS_MPI},
        {STEP_OF_1 "PMI_SIZE=1 PMI_RANK=0 PMIX_RANK=3", UNDER_WRAPPER, ONE_OF_SEVERAL},
        {STEP_OF_1 "PMI_SIZE=1 PMI_RANK=0 PMIX_RANK=0", UNDER_WRAPPER, ASKS_MPI},
        {STEP_OF_4 "PMI_SIZE=4 PMI_RANK=3 OMPI_COMM_WORLD_SIZE=1", UNDER_WRAPPER, ALONE},
        {STEP_OF_4 "PMIX_RANK=3 MPI_LOCALNRANKS=1 PMI_SIZE=1", UNDER_WRAPPER, ALONE},
        {"OMPI_COMM_WORLD_SIZE=1 MPI_LOCALNRANKS=4 PMI_SIZE=4", IS_TASK, ASKS_MPI},
        /* The shell of srun --pty, and launchers typed in it */
        {PTY, TYPED_IN_SHELL, ALONE},
        {PTY SLURM_PMIX, TYPED_IN_SHELL, ALONE},
        {PTY "PMI_SIZE=4 PMI_RANK=0", TYPED_IN_SHELL, ALONE},
        {PTY "OMPI_COMM_WORLD_SIZE=4", TYPED_IN_SHELL, ONE_OF_SEVERAL},
        {PTY "MPI_LOCALNRANKS=4 PMI_SIZE=4 PMI_RANK=0", TYPED_IN_SHELL, ONE_OF_SEVERAL},
        {PTY "PMIX_NAMESPACE=prterun-node-1@1 PMIX_RANK=0", TYPED_IN_SHELL, ASKS_MPI},
        {PTY, IS_TASK, ONE_OF_SEVERAL},
        {PTY, UNDER_WRAPPER, ONE_OF_SEVERAL},
        {PTY, UNDER_WRAPPER_WITH_PTY, ONE_OF_SEVERAL},
        {PTY "SLURM_PROCID=2", TYPED_IN_SHELL, ONE_OF_SEVERAL},
    };
    for (size_t i = 0; i < XB_COUNT(launches); i++) {
        const pid_t task = fork();
        if (task == 0)
            act_as_task(launches[i].variables, launches[i].how);
        const int found = exit_code_of(task);
        EXPECT(found == (int)launches[i].expected, "launch %zu, %s: %d", i, launches[i].variables, found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_launcher_that_started_the_process_decides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
