/* MOCK_NODES has a digit for each rank, such as 0101: the node that MPI says it is on. */
#ifdef XB_WITH_MPI

#include <mpi.h>
#include <stdlib.h>

int MPI_Comm_split_type(MPI_Comm all, int type, int key, MPI_Info info, MPI_Comm *node) {
    const char *nodes = getenv("MOCK_NODES");
    int rank;
    MPI_Comm_rank(all, &rank);
    return nodes ? MPI_Comm_split(all, nodes[rank], key, node) : PMPI_Comm_split_type(all, type, key, info, node);
}

#else

typedef int without_mpi_there_is_one_node;

#endif
