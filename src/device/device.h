/* An open device. It owns its buffers and kernels, so workloads need free neither. They may be used until
   xb_device_clear. */
#ifndef XB_DEVICE_DEVICE_H
#define XB_DEVICE_DEVICE_H

#include "base/transports.h"
#include "device/driver.h"

typedef struct xb_kernel xb_kernel;

/* What halos and sums over ranks have cost. Exposed is the time for which a halo left the device without work. */
typedef struct {
    double exposed_seconds, reduction_seconds;
    double messages[XB_TRANSPORTS], bytes[XB_TRANSPORTS]; /* sent */
} xb_traffic;

/* The faults that --inject stands for while they are set. */
typedef struct {
    bool drops_launches, halves_iterations;
} xb_injected_faults;

/* Called at each poll of a wait for kernels that may be waiting for other ranks. It fails when those will not come. */
typedef xb_status xb_watch(bool is_first_poll, xb_error *error);

typedef struct {
    xb_device_info info;
    void *context;
    uint64_t free_bytes;    /* as found when the device was opened */
    unsigned users;         /* the ranks that work on it, with this one */
    unsigned package_users; /* those, and the ranks on its other partitions */
    uint64_t held_bytes;
    uint64_t peak_bytes; /* since the device was last cleared, as is compile_seconds */
    double compile_seconds;
    xb_traffic traffic;
    uint64_t launched_groups, exchanges; /* running counts of work-groups, and of halo exchanges and sums over ranks */
    uint64_t copied_bytes;               /* a running count, to and from pinned memory */
    uint64_t started_copies[2];          /* by direction; the count so far is a copy's ticket */
    xb_injected_faults faults;
    xb_code_options code; /* for the kernels that are asked for now */
    bool defers_builds;
    bool has_spills; /* set when xb_build gives a kernel that spills */
    /* These last until the device is cleared. */
    xb_transport_kind transport; /* that the case asks for */
    bool overlaps;               /* the interior is computed while the halo travels, and the border after it */
    struct xb_links *links;      /* comm/links.h */
    xb_watch *watch;
    uint64_t watched_launches, latest_mark;
    struct xb_owned_memory *host_memory;
    struct xb_owned_buffer *buffers;
    struct xb_owned_pinned *pinned;
    xb_kernel *kernels;
} xb_device;

xb_status xb_device_open(xb_device *device, const xb_device_info *info, xb_error *error);
void xb_device_clear(xb_device *device);
void xb_device_close(xb_device *device);

xb_status xb_allocate(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error);
/* For a buffer of equal parts, such as levels, that a cpu kernel's threads divide alike. Its pages are placed so. */
xb_status xb_allocate_planes(xb_device *device, uint64_t bytes, uint64_t planes, const xb_buffer **buffer,
                             xb_error *error);

/* Leaves a cpu buffer's pages for a kernel's threads to touch first, which places them in their NUMA nodes. */
xb_status xb_allocate_unplaced(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error);
/* Frees a buffer early, once the work so far is done, and sets it to NULL. It may be NULL already. */
xb_status xb_release(xb_device *device, const xb_buffer **buffer, xb_error *error);
xb_status xb_write(xb_device *device, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                   xb_error *error);
xb_status xb_read(xb_device *device, const xb_buffer *from, uint64_t offset, void *to, size_t bytes, xb_error *error);
xb_status xb_fill(xb_device *device, const xb_buffer *buffer, uint8_t byte, xb_error *error);

/* Scratch is a buffer, or pinned memory, that a run writes before it reads it. The harness zeroes it, so that no run
   can live on what an earlier one left there. */
void xb_declare_scratch(xb_device *device, const void *buffer_or_pinned);
xb_status xb_allocate_scratch(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error);
xb_status xb_zero_scratch(xb_device *device, xb_error *error);

/* Zeroed memory of the host, for what a case's halos must remember. NULL if there is none. */
void *xb_keep_on_host(xb_device *device, size_t bytes);

/* Pinned memory and the copies of halos, as driver.h describes them. */
xb_status xb_allocate_pinned(xb_device *device, size_t bytes, void **address, xb_error *error);
xb_status xb_start_copy(xb_device *device, xb_copy copy, xb_error *error);
xb_status xb_poll(xb_device *device, xb_activity *activity, xb_error *error);

static inline bool xb_is_copied(const xb_device *device, const xb_activity *activity, xb_direction direction,
                                uint64_t ticket) {
    return ticket + activity->copies[direction] <= device->started_copies[direction];
}

/* For a driver with `peers`. The owner of a shared buffer may be cleared only after the others have unmapped it. */
xb_status xb_allocate_shared(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error);
xb_status xb_map(xb_device *device, const xb_ipc_handle *handle, const xb_buffer **buffer, xb_error *error);
void xb_unmap_all(xb_device *device);

/* Compiles a kernel. Asking again for the same one costs no second compilation. One that spills with the
   compiler's own choices is compiled again with a larger register file, where the device has one. */
xb_status xb_build(xb_device *device, const xb_kernel_spec *spec, xb_kernel **kernel, xb_error *error);
/* Between these two, xb_build only notes its kernels, which must not be launched or kept. The second compiles them on
   several threads, and leaves one that fails for a later xb_build to report. The first is false if the device cannot.
 */
bool xb_defer_builds(xb_device *device);
void xb_finish_builds(xb_device *device);
xb_status xb_launch(xb_kernel *kernel, uint64_t groups, const xb_argument *arguments, size_t count, xb_error *error);
/* A kernel's arguments are a struct of xb_argument members, named and ordered as the GPU kernel's parameters. Its
   launch fills that struct, and its cpu kernel reads it. */
#define XB_LAUNCH(kernel, groups, arguments, error)                                                                    \
    xb_launch(kernel, groups, (const xb_argument *)&(arguments), sizeof(arguments) / sizeof(xb_argument), error)

/* As xb_peer_driver's launch_beside. */
xb_status xb_launch_beside(xb_kernel *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                           xb_error *error);

/* While the device has a watch, no call blocks in the driver behind its kernels. */
xb_status xb_wait(xb_device *device, xb_error *error);

#endif
