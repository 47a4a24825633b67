#include "comm/ranks.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "comm/launcher.h"
#include "comm/messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static xb_world world = {.size = 1, .node_size = 1, .largest_node = 1};
static bool signal_is_agreed;

const xb_world *xb_the_world(void) {
    return &world;
}

xb_status xb_start_ranks(xb_error *error) {
    struct utsname names = {0};
    uname(&names);
    xb_print(world.host, sizeof world.host, "%s", names.nodename);
    const xb_launch_facts launch = xb_read_launcher();
    const char *value = launch.variable ? getenv(launch.variable) : NULL;
    const xb_string given = xb_format("%s", value ? value : ""); /* starting MPI may change the variable */
    if (xb_mpi && launch.may_be_several)
        XB_TRY(xb_mpi->start(&world, error));
    xb_couple_ranks((unsigned)world.size);
    if (!launch.is_one_of_several || world.size > 1)
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT, "started as one of several ranks (%s=%s), but %s", launch.variable, given.text,
                   xb_mpi ? "MPI sees only one: use this MPI's own mpirun, or srun with the right --mpi"
                          : "built without MPI: start one, or build with MPI=1");
}

void xb_finish_ranks(void) {
    if (world.library[0])
        xb_mpi->finish();
}

static xb_status agree_alone(xb_status status) {
    xb_release_message_memory();
    return status;
}

static xb_status agree_as(xb_role role, xb_status status, bool *is_over, xb_error *error) {
    const xb_consensus found = xb_mpi->agree(role, status != XB_OK, !xb_runs_per_rank());
    *is_over = found.ends_step;
    xb_release_message_memory();
    if (found.signal) {
        xb_adopt_signal(found.signal);
        signal_is_agreed = true;
    }
    if (found.first_failed < 0)
        return XB_OK;
    if (world.rank == found.first_failed && !found.all_failed)
        xb_error_prefix(error, "rank %d on %s", world.rank, world.host);
    xb_mpi->broadcast(&status, sizeof status, found.first_failed);
    xb_mpi->broadcast(error, sizeof *error, found.first_failed);
    return status;
}

xb_status xb_agree_in_world(xb_status status, xb_error *error) {
    return world.size == 1 ? agree_alone(status) : agree_as(XB_WORKS, status, &(bool){false}, error);
}

xb_status xb_agree(xb_status status, xb_error *error) {
    return xb_runs_per_rank() ? agree_alone(status) : xb_agree_in_world(status, error);
}

/* A rank that sits out wakes for each of the others' agreements, until the one that ends their step. */
xb_status xb_step_on_ranks(unsigned count, xb_step *step, void *context, xb_error *error) {
    xb_couple_ranks(count);
    bool is_over = false;
    if (!xb_sits_out()) {
        const xb_status status = step(context, error);
        return world.size == 1 ? agree_alone(status) : agree_as(XB_ENDS_STEP, status, &is_over, error);
    }
    xb_status status = XB_OK;
    while (!is_over)
        status = agree_as(XB_SITS_OUT, XB_OK, &is_over, error);
    return status;
}

bool xb_stopping(void) {
    return xb_ranks() > 1 ? signal_is_agreed : xb_interrupted();
}

xb_status xb_listen_to_ranks(bool is_first_poll, xb_error *error) {
    if (xb_ranks() > 1)
        xb_mpi->listen(is_first_poll);
    return xb_check_interrupt(error);
}

xb_share xb_own_share(uint64_t count) {
    const uint64_t each = count / xb_ranks(), larger = count % xb_ranks(), rank = xb_rank();
    return (xb_share){rank * each + xb_min(rank, larger), (rank + 1) * each + xb_min(rank + 1, larger)};
}

unsigned xb_owner_of(uint64_t count, uint64_t item) {
    const uint64_t each = count / xb_ranks(), larger = count % xb_ranks();
    return (unsigned)(item < larger * (each + 1) ? item / (each + 1) : (item - larger) / each);
}

void xb_broadcast(void *bytes, size_t count) {
    if (world.size > 1)
        xb_mpi->broadcast(bytes, count, 0);
}

void xb_gather(const void *own, void *all, size_t bytes, bool on_node) {
    if (world.size > 1)
        xb_mpi->gather(own, all, bytes, on_node);
    else
        memcpy(all, own, bytes);
}
