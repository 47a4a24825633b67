#include "ranks.h"

#include "comm/mpi_calls.h"

const char *mpirun_or_skip(void) {
    if (!xb_mpi)
        skip_without("MPI", "it was not built in");
    return "'" SOURCE_FOLDER "/testing/launch-ranks'";
}

const cJSON *run_on_ranks(int status, int ranks, const char *options) {
    expect_exit(status, "%s -n %d " XBENCH " deck.ini --out r.json %s", mpirun_or_skip(), ranks, options);
    return take_result("r.json");
}
