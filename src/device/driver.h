/* What a backend implements. Drivers know no workload; workloads use them through device.h. */
#ifndef XB_DEVICE_DRIVER_H
#define XB_DEVICE_DRIVER_H

#include "base/backends.h"
#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { XB_MAX_DEVICES = 256, XB_MAX_DEFINES = 48, XB_MAX_ARGUMENTS = 24 };

typedef struct xb_driver xb_driver;

/* Facts that a driver cannot learn are zero or empty. */
typedef struct {
    const xb_driver *driver;
    int ordinal; /* its place among this driver's devices */
    bool is_gpu, has_fp64;
    bool is_integrated; /* a GPU whose memory is the host's */
    bool has_atomics;   /* it has the 64-bit atomics that kernels/atomic.h needs */
    bool has_grid_sync; /* kernels/grid_sync.h is known to work, and to pay */
    char name[128], architecture[64], driver_version[192], compiler[64];
    char uuid[40], pci_address[16]; /* as in 0000:3b:00.0 */
    bool lacks_pci_domain;          /* the address has 0000 in its place */
    /* The inventory counts the driver's earlier devices at this address, and those of them that have this UUID too. */
    unsigned partition, twin;
    uint64_t memory_bytes, largest_buffer_bytes, cache_bytes;
    double peak_bytes_per_second;
    unsigned compute_units, largest_group, wave_width;
    char shortfall[112];     /* why a CPU's threads cannot have the bandwidth of their NUMA domains */
    unsigned unused_domains; /* the machine's that have none of this process's CPUs */
} xb_device_info;

typedef struct {
    xb_device_info devices[XB_MAX_DEVICES];
    size_t count;
} xb_device_list;

typedef struct {
    void *handle; /* the address, on the cpu backend */
    uint64_t bytes;
    uint64_t planes;       /* on the cpu backend, the equal parts of each of which every thread has a share; or 0 */
    bool placed_by_kernel; /* on the cpu backend, its pages are left for a kernel's threads to touch first */
} xb_buffer;

/* A buffer, or plain data that is passed by value. */
typedef struct {
    const xb_buffer *buffer;
    const void *value;
    size_t size;
} xb_argument;

#define XB_BY_VALUE(object)                                                                                            \
    { .value = &(object), .size = sizeof(object) }

typedef struct {
    const char *name;
    int64_t value;
} xb_define;

/* A kernel of the cpu backend. It receives its variant when it runs, where a GPU kernel is compiled for it. */
typedef void (*xb_host_kernel)(const void *variant, const xb_argument *arguments);

/* Ways to compile a kernel whose worth depends on the device. Zeros leave it all to the compiler. */
typedef struct {
    unsigned sub_group_size;  /* on Intel's GPUs */
    bool has_large_registers; /* there too: 256 for a thread instead of 128, and half as many threads */
    bool is_non_temporal;     /* defines EVICT_FIRST for kernels/memory.h */
    bool is_unrolled;         /* also the loops that kernels/prelude.h leaves rolled on AMD's GPUs */
} xb_code_options;

typedef struct {
    const char *file, *name; /* the source under kernels/, and the entry point */
    unsigned group_size;
    unsigned resident_groups; /* how many should fit on a compute unit, which limits registers; 0 for any */
    xb_define defines[XB_MAX_DEFINES];
    xb_host_kernel host;
    const void *host_variant; /* must outlive the kernel */
    bool adds_atomically;     /* it uses kernels/atomic.h */
    xb_code_options code;     /* xb_build fills this in */
} xb_kernel_spec;

/* Machine code and the compiler's report on it; the caller frees both. */
typedef struct {
    char *code, *log;
    size_t size;
} xb_binary;

/* Host memory that the device can copy to and from by itself. */
typedef struct {
    void *address, *handle;
    size_t bytes;
} xb_pinned;

typedef enum { XB_TO_HOST, XB_TO_DEVICE } xb_direction;

typedef struct {
    bool computes;
    unsigned copies[2]; /* those not yet done, by direction */
} xb_activity;

/* A copy between pinned memory and a part of a buffer. */
typedef struct {
    const xb_buffer *buffer;
    uint64_t offset;
    void *pinned;
    size_t bytes;
    xb_direction direction;
} xb_copy;

typedef xb_status xb_launcher(void *context, void *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                              xb_error *error);

/* What another process of the node needs to map a buffer. */
typedef struct {
    char bytes[64];
} xb_ipc_handle;

/* For backends whose kernels can write to other processes' buffers. A buffer's handle is then its address on the
   device, and kernels can read pinned memory at the host's address. */
typedef struct {
    /* The driver's `release` frees this buffer, once the others have unmapped it. */
    xb_status (*allocate)(void *context, xb_buffer *buffer, xb_error *error);
    xb_status (*export)(void *context, const xb_buffer *buffer, xb_ipc_handle *handle, xb_error *error);
    xb_status (*map)(void *context, const xb_ipc_handle *handle, xb_buffer *buffer, xb_error *error);
    void (*unmap)(void *context, const xb_buffer *buffer);
    /* This kernel follows the earlier ones, and runs beside those that are launched before the next join. */
    xb_launcher *launch_beside;
    xb_status (*join)(void *context, xb_error *error);
    /* Optional, for GPUs that processes take turns on: holds back later kernels until a 32-bit flag has reached the
       value, and leaves the GPU to the others meanwhile. */
    xb_status (*await_flag)(void *context, const xb_buffer *buffer, uint64_t offset, uint32_t value, xb_error *error);
} xb_peer_driver;

/* Work runs in the order given. Only launch, fill and start_copy may return before it is done. */
struct xb_driver {
    const char *name;
    bool runs_host_kernels;
    bool has_host_buffers;    /* a buffer's handle is an address of the host, and a launch has run when it returns */
    bool has_device_pointers; /* a buffer's handle is an address on the device, which a GPU-aware MPI takes */
    bool builds_in_parallel;  /* several threads may call build at once */
    bool reuses_kernels;      /* a kernel has no use for host_variant, and so can serve later cases */
    /* Appends its devices. Failing says why there are none. */
    xb_status (*list)(xb_device_list *list, xb_error *error);
    xb_status (*open)(const xb_device_info *info, void **context, uint64_t *free_bytes, xb_error *error);
    void (*close)(void *context);
    xb_status (*allocate)(void *context, xb_buffer *buffer, xb_error *error);
    void (*release)(void *context, const xb_buffer *buffer);
    xb_status (*write)(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                       xb_error *error);
    xb_status (*read)(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes, xb_error *error);
    xb_status (*fill)(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error);
    /* The spec outlives the kernel. XB_NO_RESOURCE means that the device cannot run groups of this size. */
    xb_status (*build)(void *context, const xb_kernel_spec *spec, void **kernel, xb_error *error);
    /* Optional: whether the kernel keeps registers in memory. On NVIDIA's GPUs, where some do by design, it is false.
     */
    bool (*spills)(void *kernel);
    void (*unload)(void *context, void *kernel);
    xb_launcher *launch;
    xb_status (*wait)(void *context, xb_error *error);
    /* Pinned memory is for halos. The copies of each direction run in order, beside later kernels. One to the host,
       even of no bytes, waits for the earlier kernels. */
    xb_status (*pin)(void *context, xb_pinned *pinned, xb_error *error);
    void (*unpin)(void *context, const xb_pinned *pinned);
    xb_status (*start_copy)(void *context, const xb_copy *copy, xb_error *error);
    xb_status (*poll)(void *context, xb_activity *activity, xb_error *error);
    const xb_peer_driver *peers; /* or NULL */
    /* Optional: compiles for an architecture that need not be present. */
    xb_status (*compile)(const char *architecture, const xb_kernel_spec *spec, xb_binary *binary, xb_error *error);
};

/* The drivers in this executable, in order of preference, ending with NULL. */
extern const xb_driver *const xb_drivers[];

#define XB_DECLARE_DRIVER(name) extern const xb_driver xb_##name##_driver;
XB_BACKENDS(XB_DECLARE_DRIVER)

/* For drivers: the next entry of the list, cleared, or NULL if the list is full. */
xb_device_info *xb_device_list_add(xb_device_list *list, const xb_driver *driver, int ordinal);
void xb_set_uuid(xb_device_info *info, const void *sixteen_bytes);

#endif
