/* The part of the typed view that tells each rank's device, and how it was set up. */
#ifndef XB_RESULT_RANK_DEVICES_H
#define XB_RESULT_RANK_DEVICES_H

#include "result/view.h"

typedef struct {
    size_t rank;
    const char *backend, *host, *name, *uuid, *pci_address;
    const char *driver_version, *ecc;
    double power_limit_watts, pcie_max_generation, pcie_max_width, pcie_width;
    double threads;                            /* 0 on a GPU */
    const char *driver, *kernel_compiler, *os; /* a result has these only for the host of rank 0 */
} xb_rank_device;

/* Fills an element for each of the run's ranks. */
void xb_view_rank_devices(const xb_run_view *run, const xb_device_view *device, xb_rank_device *ranks);

/* The same in an array that the caller frees, or NULL without memory. */
xb_rank_device *xb_list_rank_devices(const xb_run_view *run, const xb_device_view *device);

/* How the run's xbench was built, beyond its version and commit. */
typedef struct {
    const char *compiler, *flags, *kernel_sha256;
} xb_build_view;

xb_build_view xb_view_build(const xb_run_view *run);

#endif
