/* What mpirun or srun has left in the environment. Started by hand, xbench does not start MPI, which on a login node
   may be slow or fail. */
#ifndef XB_COMM_LAUNCHER_H
#define XB_COMM_LAUNCHER_H

#include <stdbool.h>

typedef struct {
    const char *variable; /* the environment variable that gave these facts */
    bool may_be_several, is_one_of_several;
} xb_launch_facts;

xb_launch_facts xb_read_launcher(void);

#endif
