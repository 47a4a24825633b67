#include "comm/mpi_calls.h"
