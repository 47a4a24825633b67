#include "ranks.h"

#include "comm/mpi_calls.h"

/* Other MPIs ignore Open MPI's variables. MPI libraries keep memory in modules that they have unloaded. */
const char *mpirun_or_skip(void) {
    if (!xb_mpi)
        skip_without("MPI", "it was not built in");
    return "OMP_NUM_THREADS=1 POCL_MAX_PTHREAD_COUNT=1 ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "
           "OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_hwloc_base_binding_policy=none "
           "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
           "OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
           "HWLOC_COMPONENTS=-opencl timeout 300 ${XBENCH_MPIRUN:-mpirun}";
}

const cJSON *run_on_ranks(int status, int ranks, const char *options) {
    expect_exit(status, "%s -n %d " XBENCH " deck.ini --out r.json %s", mpirun_or_skip(), ranks, options);
    return take_result("r.json");
}
