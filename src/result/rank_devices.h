/* Where each rank of a run was, and which device it had. */
#ifndef XB_RESULT_RANK_DEVICES_H
#define XB_RESULT_RANK_DEVICES_H

#include "result/view.h"

/* The strings point into the record, and are "" where it has none. */
typedef struct {
    const char *host, *name, *uuid, *pci_address;
} xb_rank_device;

/* An element for each of the run's ranks, or NULL without memory. The caller frees it. */
xb_rank_device *xb_list_rank_devices(const xb_run_view *run, const char *backend);

#endif
