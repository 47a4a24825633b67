#include "comm/ranks.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "comm/launcher.h"
#include "comm/messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const unsigned rank_zero;
static xb_world world = {.size = 1, .node_size = 1, .node = {&rank_zero, 1, 0}, .nodes = {&rank_zero, 1, 0}};
static bool is_coupled = true, signal_is_agreed;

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

void xb_couple_ranks(bool coupled) {
    is_coupled = coupled;
}

unsigned xb_ranks(void) {
    return is_coupled ? (unsigned)world.size : 1;
}

unsigned xb_rank(void) {
    return is_coupled ? (unsigned)world.rank : 0;
}

xb_rank_list xb_ranks_on_node(void) {
    return is_coupled ? world.node : (xb_rank_list){&rank_zero, 1, 0};
}

xb_rank_list xb_first_ranks_of_nodes(void) {
    return is_coupled ? world.nodes : (xb_rank_list){&rank_zero, 1, 0};
}

static xb_status agree_alone(xb_status status) {
    xb_release_message_memory();
    return status;
}

xb_status xb_agree_in_world(xb_status status, xb_error *error) {
    if (world.size == 1)
        return agree_alone(status);
    const xb_consensus found = xb_mpi->agree(status != XB_OK, is_coupled);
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

xb_status xb_agree(xb_status status, xb_error *error) {
    return is_coupled ? xb_agree_in_world(status, error) : agree_alone(status);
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
