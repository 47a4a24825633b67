/* The cpu backend: buffers are host memory, and kernels are OpenMP functions that have run when launch returns. */
#include "device/driver.h"

#include "base/host.h"
#include "base/integer.h"
#include "base/text.h"
#include "device/cpu/extensions.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#define HUGE_PAGE (2 * XB_MIB)
#define COPY_PIECE (256 * XB_KIB)

typedef struct {
    cpu_set_t cpus;
    bool pinned;
} cpu_context;

/* Threads are pinned only when they fill the CPUs, so that two processes never choose the same ones. */
static bool should_pin(const cpu_set_t *cpus) {
    return !getenv("OMP_PROC_BIND") && omp_get_proc_bind() == omp_proc_bind_false &&
           omp_get_max_threads() == CPU_COUNT(cpus);
}

/* Threads that wander lose the pages that they placed, and two on one CPU wait for each other at every barrier. */
static void set_pinned(cpu_context *context, bool pinned) {
    if (context->pinned == pinned || !should_pin(&context->cpus))
        return;
    context->pinned = pinned;
#pragma omp parallel
    {
        cpu_set_t allowed = context->cpus;
        int rank = 0;
        for (size_t cpu = 0; pinned && cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &context->cpus) && rank++ != omp_get_thread_num())
                CPU_CLR(cpu, &allowed);
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}

static xb_status list_devices(xb_device_list *list, xb_error *error) {
    xb_device_info *info = xb_device_list_add(list, &xb_cpu_driver, 0);
    if (!info)
        return XB_FAIL(error, XB_NO_RESOURCE, "there are too many devices to list");
    const cpu_set_t cpus = xb_host_affinity();
    struct utsname system;
    if (uname(&system) == 0)
        xb_print(info->architecture, sizeof info->architecture, "%s", system.machine);
    xb_host_cpu_name("", info->name, sizeof info->name);
    xb_print(info->driver_version, sizeof info->driver_version, "OpenMP %d, threads %s", _OPENMP,
             should_pin(&cpus) || omp_get_proc_bind() != omp_proc_bind_false ? "pinned" : "not pinned");
    info->has_fp64 = info->has_atomics = true;
    info->memory_bytes = info->largest_buffer_bytes = xb_host_total_memory("");
    info->cache_bytes = xb_host_cache_bytes("", &cpus);
    info->compute_units = (unsigned)omp_get_max_threads();
    return XB_OK;
}

static xb_status open_device(const xb_device_info *info, void **context, uint64_t *free_bytes, xb_error *error) {
    if (info->driver->runs_host_kernels) /* a stand-in for a GPU does not */
        XB_TRY(xb_check_cpu_extensions(error));
    cpu_context *opened = *context = malloc(sizeof *opened);
    if (!opened)
        return XB_OUT_OF_MEMORY(error);
    *opened = (cpu_context){.cpus = xb_host_affinity()};
    *free_bytes = xb_host_free_memory("");
    return XB_OK;
}

static void close_device(void *context) {
    set_pinned(context, false);
    free(context);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    (void)context, (void)error;
#pragma omp parallel for schedule(static) if (buffer->bytes > COPY_PIECE)
    for (uint64_t at = 0; at < buffer->bytes; at += COPY_PIECE)
        memset((char *)buffer->handle + at, byte, xb_min(COPY_PIECE, buffer->bytes - at));
    return XB_OK;
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    /* Pinning waits until here: threads that other drivers start while opening would inherit one CPU. */
    set_pinned(context, true);
    const bool large = buffer->bytes >= HUGE_PAGE;
    if (posix_memalign(&buffer->handle, large ? HUGE_PAGE : 64, buffer->bytes) != 0)
        return XB_OUT_OF_MEMORY(error);
    if (large)
        madvise(buffer->handle, buffer->bytes, MADV_HUGEPAGE);
    /* First touch: each thread gets the pages of the share that a static schedule gives it. */
    return buffer->placed_by_kernel ? XB_OK : fill_buffer(context, buffer, 0, error);
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    (void)context;
    free(buffer->handle);
}

static void copy_in_parallel(char *to, const char *from, size_t bytes) {
#pragma omp parallel for schedule(static) if (bytes > COPY_PIECE)
    for (size_t at = 0; at < bytes; at += COPY_PIECE)
        memcpy(to + at, from + at, xb_min(COPY_PIECE, bytes - at));
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    (void)context, (void)error;
    copy_in_parallel((char *)to->handle + offset, from, bytes);
    return XB_OK;
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    (void)context, (void)error;
    copy_in_parallel(to, (const char *)from->handle + offset, bytes);
    return XB_OK;
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    (void)context, (void)error;
    *built = (void *)spec;
    return XB_OK;
}

static void unload_kernel(void *context, void *kernel) {
    (void)context, (void)kernel;
}

static xb_status launch_kernel(void *context, void *handle, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    (void)context, (void)groups, (void)count, (void)error;
    const xb_kernel_spec *spec = handle;
    spec->host(spec->host_variant, arguments);
    return XB_OK;
}

static xb_status wait_for_device(void *context, xb_error *error) {
    (void)context, (void)error;
    return XB_OK;
}

static xb_status pin_memory(void *context, xb_pinned *pinned, xb_error *error) {
    (void)context;
    pinned->address = malloc(pinned->bytes);
    return pinned->address ? XB_OK : XB_OUT_OF_MEMORY(error);
}

static void unpin_memory(void *context, const xb_pinned *pinned) {
    (void)context;
    free(pinned->address);
}

static xb_status copy_now(void *context, const xb_copy *copy, xb_error *error) {
    if (copy->bytes == 0)
        return XB_OK;
    return copy->direction == XB_TO_HOST
               ? read_buffer(context, copy->buffer, copy->offset, copy->pinned, copy->bytes, error)
               : write_buffer(context, copy->buffer, copy->offset, copy->pinned, copy->bytes, error);
}

static xb_status poll_device(void *context, xb_activity *activity, xb_error *error) {
    (void)context, (void)error;
    *activity = (xb_activity){0};
    return XB_OK;
}

const xb_driver xb_cpu_driver = {
    .name = "cpu",
    .runs_host_kernels = true,
    .has_host_buffers = true,
    .list = list_devices,
    .open = open_device,
    .close = close_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .build = build_kernel,
    .unload = unload_kernel,
    .launch = launch_kernel,
    .wait = wait_for_device,
    .pin = pin_memory,
    .unpin = unpin_memory,
    .start_copy = copy_now,
    .poll = poll_device,
};
